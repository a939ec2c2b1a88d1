/* The encoding of messages between processes. */
#include "base/message.h"
#include "unit.h"

#include <math.h>

static text sample_message(void) {
  text body = {0};
  put_number(&body, NAN);
  put_strings(&body, (string_list){(const char *[]){"one", ""}, 2});
  put_bytes(&body, "a\0b", 3);
  return body;
}

UNIT(a_message_is_damaged_unless_it_is_whole) {
  text body = sample_message();
  for (size_t kept = 0; kept <= body.length; kept++) {
    arena pool = {0};
    message source = {body.bytes, kept, false};
    size_t length = 0;
    double number = take_number(&source);
    string_list strings = take_strings(&source, &pool);
    const char *bytes = take_bytes(&source, &length);
    assert_int_equal(source.is_damaged, kept < body.length);
    assert_int_equal(length, source.is_damaged ? 0 : 3);
    if (!source.is_damaged) {
      assert_true(isnan(number) && strings.count == 2);
      assert_string_equal(strings.items[0], "one");
      assert_memory_equal(bytes, "a\0b", 4);
    }
    arena_free(&pool);
  }
  text_free(&body);
}

UNIT(a_count_that_the_message_cannot_hold_is_refused) {
  const double counts[] = {-1, 1, 1e18, NAN};
  for (size_t at = 0; at < CLS_LENGTH(counts); at++) {
    text body = {0};
    put_number(&body, counts[at]);
    message source = {body.bytes, body.length, false};
    assert_int_equal(take_count(&source), 0);
    assert_true(source.is_damaged);
    text_free(&body);
  }
}
