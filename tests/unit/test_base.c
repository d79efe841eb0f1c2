#include "unit.h"

#include "base/map.h"
#include "base/source.h"
#include "base/text.h"
#include "base/utf8.h"
#include "base/version.h"
#include "report/shell.h"

TEST(reads_outside_the_range_give_zero)
{
    Bytes bytes = bytes_of("\1\2\3\4\5");
    assert_int_equal(bytes_u32(bytes, 1), 0x05040302);
    assert_int_equal(bytes_u32(bytes, 2), 0);
    assert_int_equal(bytes_u64(bytes, UINT64_MAX - 3), 0);
    assert_int_equal(bytes_slice(bytes, 3, UINT64_MAX).size, 2);
    assert_string_equal(bytes_string(bytes, 0), "");
}

TEST(a_table_past_the_end_is_refused_before_any_memory_is_taken)
{
    Arena arena = {0};
    Bytes table;
    Error error;
    assert_false(source_load(source_of_memory(bytes_of("abc")), 2, UINT64_MAX, "its table", &arena,
                             &table, &error));
    assert_true(str_starts(error.message, "truncated"));
    assert_null(arena.blocks);
}

TEST(an_impossible_allocation_is_remembered)
{
    Arena arena = {0};
    assert_null(arena_alloc(&arena, SIZE_MAX / 4, 16));
    assert_true(arena.exhausted);
}

TEST(a_pattern_in_a_list_ends_at_its_space_however_long_it_is)
{
    Arena arena = {0};
    const char *name = arena_printf(&arena, "%0200d", 7);
    assert_true(str_glob_any(arena_printf(&arena, "a %s b", name), name));
    assert_false(str_glob_any(name, arena_copy_n(&arena, name, 63)));
    assert_false(str_glob_any("a b", "a b"));
    assert_false(str_glob_any("*a b", "xa b"));
    assert_true(str_glob_any("a* b", "a c"));
    assert_true(str_glob("*a b", "a a b"));
    arena_free(&arena);
}

TEST(a_text_is_found_wherever_the_reads_end)
{
    static uint8_t content[70000];
    Source source = source_of_memory((Bytes){content, sizeof content});
    uint64_t offset;
    Error error;
    assert_true(source_find(source, "word", &offset, &error));
    assert_int_equal(offset, source.size);
    for (size_t at = 32780; at > 32750; at--) {
        buffer_write((Buffer){content, sizeof content}, at, bytes_of("word"));
        assert_true(source_find(source, "word", &offset, &error));
        assert_int_equal(offset, at);
    }
}

TEST(versions_compare_only_the_parts_that_both_have)
{
    assert_int_equal(version_compare(version_parse("535"), version_parse("535.161.07")), 0);
    assert_true(version_compare(version_parse("450.51.05"), version_parse("450.80.02")) < 0);
    assert_true(version_compare(version_parse("12.10"), version_parse("12.9")) > 0);
    assert_true(version_compare(version_parse("none"), version_parse("0")) < 0);
}

TEST(foreign_text_stays_harmless)
{
    Arena arena = {0};
    assert_string_equal(shell_word(&arena, SHELL_BASH, "it's $(x)"), "'it'\\''s $(x)'");
    assert_string_equal(shell_word(&arena, SHELL_BASH, ""), "''");
    assert_string_equal(utf8_printable(&arena, "é\033[2J\xff\xc2\x9b"), "é\\x1b[2J\\xff\\xc2\\x9b");
    assert_string_equal(utf8_valid(&arena, "a\n\xed\xa0\x80"), "a\n\\xed\\xa0\\x80");
    arena_free(&arena);
}

TEST(a_map_keeps_every_key_as_it_grows)
{
    Arena arena = {0};
    Map map = {0};
    for (size_t i = 0; i < 5000; i++)
        assert_true(map_put(&arena, &map, arena_printf(&arena, "%zu", i), i));
    for (size_t i = 0, value = 0; i < 5000; i++) {
        assert_true(map_get(&map, arena_printf(&arena, "%zu", i), &value));
        assert_int_equal(value, i);
    }
    assert_false(map_get(&map, "5000", NULL));
    arena_free(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_outside_the_range_give_zero),
        cmocka_unit_test(a_table_past_the_end_is_refused_before_any_memory_is_taken),
        cmocka_unit_test(an_impossible_allocation_is_remembered),
        cmocka_unit_test(a_pattern_in_a_list_ends_at_its_space_however_long_it_is),
        cmocka_unit_test(a_text_is_found_wherever_the_reads_end),
        cmocka_unit_test(versions_compare_only_the_parts_that_both_have),
        cmocka_unit_test(foreign_text_stays_harmless),
        cmocka_unit_test(a_map_keeps_every_key_as_it_grows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
