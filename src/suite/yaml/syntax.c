/* Gives libyaml's errors their line and column, and names the causes that are hard to see in an
 * editor. */
#include "suite/yaml/syntax.h"

#include <string.h>

static const struct {
  const char *bytes;
  size_t lines_before; /* how many lines above the error its cause may be */
  const char *cause;
} suspects[] = {
    {"\t", 0, "this line has a tab, and YAML takes spaces only"},
    {"```", 0, "remove the Markdown fence"},
    {"\xc2\xa0", 1, "this is a no-break space; replace it with a plain one"},
};

node node_at_mark(const node *origin, yaml_mark_t mark) {
  return (node){.source = origin->source,
                .line = origin->line ? (uint32_t)mark.line + 1 : 0,
                .column = (uint32_t)mark.column + 1};
}

static void step_over(yaml_mark_t *mark, char byte) {
  mark->index++;
  mark->line += byte == '\n';
  mark->column = byte == '\n' ? 0 : mark->column + 1;
}

static bool find_suspect(const text *yaml, size_t suspect, size_t line, yaml_mark_t *mark) {
  const char *bytes = suspects[suspect].bytes;
  for (*mark = (yaml_mark_t){0}; mark->index < yaml->length && mark->line <= line;
       step_over(mark, yaml->bytes[mark->index]))
    if (mark->line + suspects[suspect].lines_before >= line &&
        strncmp(yaml->bytes + mark->index, bytes, strlen(bytes)) == 0)
      return true;
  return false;
}

bool fail_on_syntax(const yaml_parser_t *parser, const text *yaml, const node *origin,
                    failure *error) {
  const char *problem = parser->problem ? parser->problem : "out of memory";
  yaml_mark_t mark = {0};
  if (parser->error == YAML_READER_ERROR) { /* such an error has an offset only */
    while (mark.index < parser->problem_offset && mark.index < yaml->length)
      step_over(&mark, yaml->bytes[mark.index]);
    node where = node_at_mark(origin, mark);
    return node_fail(&where, error, "%s; save the file as UTF-8 text", problem);
  }
  for (size_t at = 0; at < CLS_LENGTH(suspects); at++) {
    if (find_suspect(yaml, at, parser->problem_mark.line, &mark)) {
      node where = node_at_mark(origin, mark);
      return node_fail(&where, error, "%s (%s)", suspects[at].cause, problem);
    }
  }
  node where = node_at_mark(origin, parser->problem_mark);
  if (parser->context && origin->line)
    return node_fail(&where, error, "invalid YAML: %s, %s that starts on line %zu", problem,
                     parser->context, parser->context_mark.line + 1);
  return node_fail(&where, error, "invalid YAML: %s", problem);
}
