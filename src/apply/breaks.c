#include "apply/breaks.h"

#include "base/pep440.h"
#include "base/text.h"

static const Move *move_of(Moves moves, const Holding *holding)
{
    const Move *move = moves_find(moves, holding->name, KEEPER_PYTHON);
    if (move || !holding->package || holding->package->manager != MANAGER_CONDA)
        return move;
    return moves_find(moves, conda_name(holding->name), KEEPER_CONDA);
}

Stock stock_after(Arena *arena, Stock stock, Moves moves)
{
    Stock after = {0};
    EACH (const Holding, holding, stock) {
        const Move *move = move_of(moves, holding);
        if (!move && holding->keeper != KEEPER_CONDA)
            PUSH(arena, after, *holding);
        else if (move && move->version && move->keeper == KEEPER_CONDA)
            PUSH(arena, after, (Holding){.name = holding->name, .version = move->version});
    }
    EACH (const Move, move, moves)
        if (move->version && move->keeper == KEEPER_PYTHON)
            PUSH(arena, after,
                 (Holding){.name = move->name,
                           .version = move->version,
                           .requirements = move->requirements});
    return after;
}

static bool applies(const Bench *bench, const Requirement *pin)
{
    return pin->name && requirement_applies(pin, ABI_OF_HOST, bench->environment->python_version);
}

static bool is_met(Stock stock, const Requirement *pin)
{
    const Holding *found = stock_find_python(stock, pin->name);
    return found && pep440_allows(pin->specifiers, found->version);
}

static bool was_broken(const Bench *bench, Stock before, const char *holder, const char *name)
{
    const Holding *old = stock_find_python(before, holder);
    Requirements pins = old ? old->requirements : (Requirements){0};
    EACH (const Requirement, pin, pins)
        if (str_equal(pin->name, name) && applies(bench, pin) && !is_met(before, pin))
            return true;
    return false;
}

Breaks new_breaks(const Bench *bench, Stock before, Stock after)
{
    Breaks breaks = {0};
    EACH (const Holding, holder, after) {
        EACH (const Requirement, pin, holder->requirements) {
            if (!applies(bench, pin) || is_met(after, pin) ||
                was_broken(bench, before, holder->name, pin->name))
                continue;
            /* What was never seen may be there as an egg. */
            const Holding *found = stock_find_python(after, pin->name);
            if (found || stock_find_python(before, pin->name))
                PUSH(bench->arena, breaks, (Break){holder, pin, found ? found->version : NULL});
        }
    }
    return breaks;
}

const char *break_text(Arena *arena, const Break *broken)
{
    return arena_printf(arena, "%s %s needs %s%s (%s%s)", broken->holder->name,
                        broken->holder->version, broken->pin->name, broken->pin->specifiers,
                        broken->found ? "not " : "which goes", broken->found ? broken->found : "");
}
