/* Reading, checking and formatting the values of keys. */
#ifndef BASE_KEYS_H
#define BASE_KEYS_H

#include "base/failure.h"
#include "base/text.h"

/* The length of a table of keys, which may be NULL. */
size_t keys_count(const cls_key *keys);

/* The position of `name`, in any letter case; -1 if absent. */
int keys_find(const cls_key *keys, const char *name);

enum { MAX_UNITS = 32 };

/* Lists the names of the kind's units, ending with NULL. */
void key_units(cls_key_kind kind, const char *strings[MAX_UNITS + 1]);

/* Whether the key takes 0 or 1, and so also false or true. */
bool key_is_switch(const cls_key *key);

/* Reads a word or a number with its unit, and checks it against the key's range and rule. */
bool key_read(const cls_key *key, const char *string, cls_value *value);

bool key_is_default(const cls_key *key, cls_value value);

/* Adds why key_read refuses the text. */
void key_add_refusal(text *target, const cls_key *key, const char *string);

/* key_read, with the refusal as an error. */
bool key_parse(const cls_key *key, const char *string, cls_value *value, failure *error);

/* Adds the value in the canonical form that results use. */
void key_add_value(text *target, cls_value value);

/* Adds the key's meaning, range and default. */
void key_add_help(text *target, const cls_key *key);

/* Adds "name=value" for each key whose bit is set in `chosen`, sorted by name, joined by spaces. */
void keys_add_pairs(text *target, const cls_key *keys, const cls_value *values, uint64_t chosen);

#endif
