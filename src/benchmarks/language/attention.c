/* attention: a language model's causal attention over its cache of keys and values. */
#include "benchmarks/language/attention.h"

#include "benchmarks/common/stream.h"

/* Queries reach this far from zero, so that the scores spread as a model's do, and the weights of
   a row differ a thousandfold. */
enum { QUERY_RANGE = 4 };

static const char *broken_rule(const cls_job *job) {
  attention_problem p = attention_problem_of(job);
  if (p.queries > p.positions)
    return "Q must be at most L";
  if (p.width > 512)
    return "D must be at most 512";
  return p.heads % p.kv_heads ? "kv_heads must divide heads" : NULL;
}

static void plan(cls_job *job) {
  attention_problem p = attention_problem_of(job);
  cls_declare(job, .name = "q", .role = CLS_INPUT, .shape = {p.queries, p.heads, p.width},
              .low = -QUERY_RANGE, .high = QUERY_RANGE);
  cls_declare(job, .name = "k", .role = CLS_CONSTANT, .shape = {p.kv_heads, p.positions, p.width});
  cls_declare(job, .name = "v", .role = CLS_CONSTANT, .shape = {p.kv_heads, p.positions, p.width});
  cls_declare(job, .name = "y", .role = CLS_OUTPUT, .shape = {p.queries, p.heads, p.width});
  double seen = (double)p.queries * ((double)p.positions - (double)(p.queries - 1) / 2);
  cls_count_work(job, .operations = 4 * (double)(p.heads * p.width) * seen);
}

static void naive(cls_job *job) {
  attention_problem p = attention_problem_of(job);
  uint64_t rows = p.queries * p.heads;
  cls_argument scores = cls_arg_buffer("scores"), queries = cls_arg_index(p.queries);
  cls_argument positions = cls_arg_index(p.positions), heads = cls_arg_index(p.heads);
  cls_declare(job, .name = "scores", .role = CLS_SCRATCH, .type = CLS_FP32,
              .shape = {rows, p.positions});
  attention_program(job, &p, "language/attention_naive.cl");
  cls_launch(job, "attention_scores", image_range_naive(job, rows, p.positions),
             cls_arg_buffer("q"), cls_arg_buffer("k"), scores, queries, positions, heads);
  cls_launch(job, "attention_softmax", cls_range_1d(rows, cls_min(32, usual_group(job))), scores,
             queries, positions, heads);
  cls_launch(job, "attention_values", image_range_naive(job, rows, p.width), scores,
             cls_arg_buffer("v"), cls_arg_buffer("y"), queries, positions, heads);
}

static const cls_key params[] = {
    {"heads", "Heads of each query", CLS_INTEGER, "32", 1, 4096, CLS_ANY, NULL},
    {"kv_heads", "Heads of the cache; it divides heads", CLS_INTEGER, "8", 1, 4096, CLS_ANY, NULL},
    {0}};

static const cls_key knobs[] = {
    CLS_PATH_KNOB,
    {.name = "kernel",
     .help = "The kernel for few queries or for many; those with -mma use NVIDIA's matrix units",
     .words = CLS_WORDS("decode", "prompt", "decode-mma", "prompt-mma")},
    CLS_GROUP_KNOB,
    {"team", "A GPU's work-items that share a head", CLS_INTEGER, NULL, 1, 64, CLS_POWER_OF_TWO,
     NULL},
    {"rows", "Heads of queries in a work-item's registers; for a CPU's prompt, counted in vectors",
     CLS_INTEGER, NULL, 1, 8, CLS_ANY, NULL},
    {"panels", "Such blocks of rows for a group, in a CPU's prompt", CLS_INTEGER, NULL, 1, 16,
     CLS_ANY, NULL},
    {"step", "Positions that a group takes at a time", CLS_INTEGER, NULL, 1, 512, CLS_POWER_OF_TWO,
     NULL},
    {"slice", "Terms that pass through local memory at a time, in a GPU's prompt", CLS_INTEGER,
     NULL, 4, 32, CLS_POWER_OF_TWO, NULL},
    WIDTH_KNOB,
    {"splits", "Groups that share each head's positions", CLS_INTEGER, NULL, 1, 1024, CLS_ANY,
     NULL},
    {0}};

const cls_benchmark attention_benchmark = {
    .interface_version = CLS_INTERFACE_VERSION,
    .name = "attention",
    .summary = "y = softmax(q k / sqrt(D)) v, causal, with shared cache heads",
    .size_kind = CLS_SIZE_PRODUCT,
    .size_help =
        "QxLxD: queries, cached positions, and a head's width. Q is at most L, and D at most 512",
    .default_size = "1x4096x128",
    .precisions = CLS_BIT(CLS_FP16) | CLS_BIT(CLS_FP32),
    .params = params,
    .knobs = knobs,
    .variants = (const cls_variant[]){{"naive", "Three launches, with all scores in memory", naive},
                                      {"tuned", "A running softmax, which stores no scores",
                                       attention_tuned},
                                      {0}},
    .unit = CLS_UNIT_OPERATIONS,
    .work_help = "4D operations for each position that a head of a query sees",
    .tolerance_help = "16 unit roundoffs of the scale: the head's largest |v|, widened by what "
                      "rounding the scores and the total can do",
    .broken_rule = broken_rule,
    .plan = plan,
    .verify = attention_verify,
};
