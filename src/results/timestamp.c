/* Reads dates with the year first. Other orders are ambiguous, and are refused. */
#include "results/timestamp.h"

#include <string.h>
#include <time.h>

bool timestamp_parse(const char *cell, int64_t *seconds) {
  struct tm moment = {0}, zone = {0};
  const char *rest = strptime(cell, " %Y-%m-%d", &moment);
  if (!rest || moment.tm_year < 0 || !*rest || !strchr("Tt ", *rest) ||
      !(rest = strptime(rest + 1, "%H:%M:%S", &moment)))
    return false;
  if (*rest == '.')
    rest += 1 + strspn(rest + 1, "0123456789");
  int sign = *rest == '+' ? 1 : *rest == '-' ? -1 : 0;
  rest = sign ? strptime(rest + 1, "%H:%M", &zone) : rest + (*rest == 'Z' || *rest == 'z');
  *seconds = (int64_t)timegm(&moment) - (int64_t)sign * 60 * (60 * zone.tm_hour + zone.tm_min);
  return rest && !rest[strspn(rest, " ")];
}
