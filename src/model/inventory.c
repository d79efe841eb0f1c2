#include "model/inventory.h"

#include "base/bounds.h"
#include "base/text.h"

#include <string.h>

static int compare_to_row(const Entry *entry, const InventoryRow *row)
{
    int order = target_compare(entry->target, row->target);
    return order ? order : version_compare(entry->isa, row->isa);
}

static InventoryRow *row_for(Arena *arena, Inventory *inventory, const Entry *entry)
{
    size_t count = inventory->rows.count;
    size_t at = 0;
    for (size_t end = count; at < end;) {
        size_t middle = (at + end) / 2;
        int order = compare_to_row(entry, &inventory->rows.items[middle]);
        if (order == 0)
            return &inventory->rows.items[middle];
        if (order > 0)
            at = middle + 1;
        else
            end = middle;
    }
    /* One past the limit, by which the caller knows to refuse the file. */
    if (count <= MAX_TARGETS_PER_FILE)
        PUSH(arena, inventory->rows, (InventoryRow){0});
    if (inventory->rows.count == count)
        return NULL;
    InventoryRow *row = &inventory->rows.items[at];
    memmove(row + 1, row, (count - at) * sizeof *row);
    *row = (InventoryRow){.target = entry->target, .isa = entry->isa};
    return row;
}

void inventory_add(Arena *arena, Inventory *inventory, Entries container)
{
    inventory->containers++;
    EACH (const Entry, entry, container) {
        InventoryRow *row = row_for(arena, inventory, entry);
        if (!row)
            continue;
        row->count++;
        row->stored_size += entry->stored_size;
        row->unpacked_size += entry->unpacked_size;
        row->compressions |= 1U << entry->compression;
    }
}

Inventory inventory_of(Arena *arena, const Build *build, Place place)
{
    Inventory inventory = {0};
    EACH (const Container, container, build->containers)
        if (container->place == place)
            inventory_add(arena, &inventory, container_entries(build, container));
    return inventory;
}

Inventory inventory_of_kernels(Arena *arena, const Build *build)
{
    Inventory inventory = {0};
    EACH (const Container, container, build->containers)
        if (container->kernels != KERNELS_NONE && !container->is_hollow)
            inventory_add(arena, &inventory, container_entries(build, container));
    return inventory;
}

static const char *list_targets(Arena *arena, Strings names, bool is_short)
{
    Text text = {.arena = arena};
    EACH (const String, name, names)
        text_add_item(&text, " ",
                      is_short && str_glob_any("sm_* compute_*", *name) ? strchr(*name, '_') + 1
                                                                        : *name);
    return text_string(&text);
}

const char *inventory_text(Arena *arena, const Inventory *inventory, bool is_short)
{
    Strings ptx = {0};
    Strings rest = {0};
    Version isa = {0};
    EACH (const InventoryRow, row, inventory->rows) {
        strings_add_new(arena, row->target.kind == CODE_PTX ? &ptx : &rest,
                        target_text(arena, row->target));
        isa = version_max(isa, row->isa);
    }
    Text text = {.arena = arena};
    text_add(&text, rest.count ? rest.items[0] : "no machine code");
    if (rest.count > 1)
        text_add_item(&text, " ",
                      list_targets(arena, (Strings){rest.items + 1, rest.count - 1, 0}, is_short));
    if (ptx.count == 0)
        text_add(&text, is_short ? "" : ", no PTX");
    else
        text_addf(&text, ", PTX%s%s for %s", version_known(isa) ? " " : "",
                  version_known(isa) ? version_text(arena, isa) : "",
                  list_targets(arena, ptx, is_short));
    return text_string(&text);
}

Strings inventory_compressions(Arena *arena, const InventoryRow *row)
{
    Strings names = {0};
    for (Compression kind = COMPRESSION_NONE; kind <= COMPRESSION_UNKNOWN; kind++)
        if (row->compressions & 1U << kind)
            PUSH(arena, names, compression_name(kind));
    return names;
}
