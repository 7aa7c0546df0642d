/* Defines the unit named UNIT, from the handlers that were included before this file. A unit of
 * more than one lane has only the operations that run in lanes. */
#pragma once
#include "handler.h"
#include "module.h"

/* A Node worker has 192 KiB of stack beyond the depth that JavaScript may reach. */
enum { MAX_STACK_BYTES = 168 * 1024 };

#define ROW_OF(name, min_items, stack)                                                             \
  [OP_##name] = {(min_items) <= WAYS ? handle_##name : NULL, MIN(stack, MAX_STACK_BYTES),          \
                 (min_items) <= WAYS ? (min_items) : 0},

#if WAYS == 1
static const unit_row ROWS[OPERATION_COUNT] = {OPERATIONS(ROW_OF)};
#else
static const unit_row ROWS[OPERATION_COUNT] = {LANE_OPERATIONS(ROW_OF)};
#endif

const unit IN_MODULE(UNIT) = {WAYS, ROWS};
