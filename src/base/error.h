/* Why something failed, in words for the user. The caller adds the name of the file. */
#pragma once

#include "base/attributes.h"

#include <stdbool.h>

/* For callers that pass over what is merely damaged, and must not pass over these. */
typedef enum {
    ERROR_PLAIN,
    ERROR_LIMIT,
    ERROR_NO_MEMORY,
    ERROR_INTERRUPTED, /* by Ctrl-C */
} ErrorKind;

typedef struct {
    ErrorKind kind;
    char message[1024];
} Error;

void error_set_kind(Error *error, ErrorKind kind, const char *format, ...) PRINTF_LIKE(3, 4);
#define error_set(error, ...) error_set_kind(error, ERROR_PLAIN, __VA_ARGS__)

#define NO_MEMORY "out of memory"
#define OVER_LIMIT "over the limit of "
#define error_set_no_memory(error) error_set_kind(error, ERROR_NO_MEMORY, NO_MEMORY)

/* Each sets the error and is false, so that a function can `return FAIL(...)`. */
#define FAIL(error, ...) (error_set(error, __VA_ARGS__), false)
#define FAIL_LIMIT(error, ...) (error_set_kind(error, ERROR_LIMIT, OVER_LIMIT __VA_ARGS__), false)
#define FAIL_NO_MEMORY(error) (error_set_no_memory(error), false)
