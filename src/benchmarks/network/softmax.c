/* softmax: exp(x - max) over its sum, for the whole image or for each row. */
#include "benchmarks/network/softmax.h"

#include "benchmarks/common/stream.h"

static void plan(cls_job *job) {
  uint64_t rows = job->size[0], columns = job->size[1];
  cls_declare(job, .name = "x", .role = CLS_INPUT, .shape = {rows, columns},
              .low = -INPUT_RANGE / 2.0, .high = INPUT_RANGE / 2.0);
  cls_declare(job, .name = "y", .role = CLS_OUTPUT, .shape = {rows, columns},
              .type = cls_arithmetic_type(job->precision));
}

static void launch_parts(cls_job *job, layer shape, uint64_t team, uint64_t parts, uint64_t run) {
  cls_type real = cls_arithmetic_type(job->precision);
  cls_range range = cls_range_2d(parts * team, shape.rows, team, 1);
  bool are_few = parts <= cls_max(64, 4 * team);
  cls_define(job, "FEW_PARTS", are_few);
  cls_declare(job, .name = "parts", .role = CLS_SCRATCH, .type = real,
              .shape = {shape.rows, parts, 2});
  cls_launch(job, "softmax_summarise", range, cls_arg_buffer(shape.input), cls_arg_buffer("parts"),
             cls_arg_index(shape.columns), cls_arg_index(run));
  if (!are_few) {
    cls_declare(job, .name = "totals", .role = CLS_SCRATCH, .type = real, .shape = {shape.rows, 2});
    cls_launch(job, "softmax_merge", cls_range_2d(team, shape.rows, team, 1),
               cls_arg_buffer("parts"), cls_arg_buffer("totals"), cls_arg_index(parts));
  }
  cls_launch(job, "softmax_normalise", range, cls_arg_buffer(shape.input),
             cls_arg_buffer(are_few ? "parts" : "totals"), cls_arg_buffer(shape.output),
             cls_arg_index(shape.columns), cls_arg_index(run));
}

/* `tile.group` work-items share a part of a row, which is `run` tiles long. */
static void launch(cls_job *job, layer shape, tile_shape tile, uint64_t group, uint64_t run) {
  uint64_t parts = cls_divide_up(shape.columns, run * tile_elements(tile));
  define_tile(job, tile);
  uint64_t teams = define_teams(job, tile.group, parts > 1 ? 1 : group);
  if (parts > 1) {
    launch_parts(job, shape, tile.group, parts, run);
    return;
  }
  cls_define(job, "WHOLE_ROWS", 1);
  cls_launch(job, "softmax_rows", cls_range_2d(tile.group, shape.rows, tile.group, teams),
             cls_arg_buffer(shape.input), cls_arg_buffer(shape.output), cls_arg_index(shape.rows),
             cls_arg_index(shape.columns), cls_arg_index(run));
}

void softmax_layer(cls_job *job, layer shape) {
  cls_program(job, "network/softmax.cl");
  uint64_t group = usual_group(job);
  launch(job, shape, (tile_shape){cls_min(group, power_above(shape.columns)), 1, 1}, group, 1);
}

static void naive(cls_job *job) {
  softmax_layer(job, rows_of(job));
}

/* For rows that fit a team's registers or cache. A work-item holds `tile.unroll` vectors, or on a
   CPU up to that many. */
static void launch_held(cls_job *job, layer shape, tile_shape tile, uint64_t group) {
  if (tile.group == 1)
    tile.unroll = power_above(tile.unroll); /* so that more sizes share a program */
  define_tile(job, tile);
  cls_define(job, "EDGE", cls_divide_up(tile.width, tile.group));
  uint64_t teams = define_teams(job, tile.group, group);
  cls_launch(job, "softmax_held", cls_range_2d(tile.group, shape.rows, tile.group, teams),
             cls_arg_buffer(shape.input), cls_arg_buffer(shape.output), cls_arg_index(shape.rows),
             cls_arg_index(shape.columns));
}

/* The bytes that a work-item may hold: its share of a CPU's L2 cache, or of a GPU's registers. */
static uint64_t holdable_bytes(cls_job *job, uint64_t group) {
  if (job->device->is_cpu && cls_takes_cpu_path(job))
    return 131072 / group;
  return job->device->has_dedicated_local ? 256 : 128;
}

enum { MOST_PARTS = 4096 };

/* A row is not split if it is short, or if there are enough rows to fill the device. On a GPU the
   parts are rounded up to whole waves, of 4 groups for each compute unit. */
static uint64_t fastest_parts(cls_job *job, layer shape, uint64_t tile) {
  enum { CPU_PART_ELEMENTS = 32768, MOST_TILES_IN_PART = 64 };
  uint64_t wave = cls_max(1, 4 * job->device->compute_units / shape.rows);
  if (cls_takes_cpu_path(job)) {
    uint64_t parts = cls_divide_up(shape.columns, CPU_PART_ELEMENTS);
    return parts <= (wave == 1 ? 16 : 2) ? 1 : cls_min(MOST_PARTS, parts);
  }
  uint64_t tiles = cls_divide_up(shape.columns, tile);
  uint64_t parts = cls_round_up(cls_divide_up(tiles, MOST_TILES_IN_PART), wave);
  return tiles <= 4 ? 1 : cls_min(cls_min(MOST_PARTS, cls_divide_up(tiles, 2)), parts);
}

static uint64_t tiles_in_part(layer shape, tile_shape tile, uint64_t parts) {
  return cls_divide_up(cls_divide_up(shape.columns, tile_elements(tile)), parts);
}

/* The additions in a row that a work-item makes: over its part, and then over the parts' sums. */
static uint64_t chain_length(layer shape, tile_shape tile, uint64_t parts) {
  uint64_t run = tiles_in_part(shape, tile, parts);
  uint64_t items = cls_divide_up(shape.columns, tile.width * tile.unroll);
  return run * tile.unroll + items / run / tile.group / tile.group;
}

/* The default of `partitions`: the fastest, or more if the sums would be too long to be accurate.
 */
static uint64_t usual_parts(cls_job *job, layer shape, tile_shape tile) {
  uint64_t parts = fastest_parts(job, shape, tile_elements(tile));
  while (parts < MOST_PARTS &&
         (double)chain_length(shape, tile, parts) > longest_chain(shape.columns))
    parts *= 2;
  return parts;
}

static void tuned(cls_job *job) {
  layer shape = rows_of(job);
  bool cpu = cls_takes_cpu_path(job);
  uint64_t width =
      cls_min((cpu ? CACHE_LINE : 16) / real_bytes(job), cls_power_below(shape.columns / 4));
  tile_shape tile = {.width = cls_knob(job, "width", width)};
  tile.unroll = cls_knob(job, "unroll", cpu ? 16 : shape.columns < (1 << 22) ? 4 : 8);
  uint64_t group = cls_group_size(job, cpu ? (shape.columns < 512 ? 16 : 1) : usual_group(job));
  uint64_t items = cls_divide_up(shape.columns, tile.width * tile.unroll);
  tile.group = cpu ? 1 : cls_min(group, power_above(items));
  uint64_t parts = cls_knob(job, "partitions", usual_parts(job, shape, tile));
  require_short_chain(job, chain_length(shape, tile, parts), shape.columns);
  require_local(job, 2 * group * real_bytes(job));

  uint64_t vectors = cls_divide_up(shape.columns / tile.width, tile.group);
  bool is_held = parts == 1 && shape.columns >= 2 * tile.width - 1 &&
                 vectors * tile.width * real_bytes(job) <= holdable_bytes(job, group);
  cls_program(job, is_held ? "network/softmax_held.cl" : "network/softmax.cl");
  define_path(job);
  define_bypass(job,
                shape.rows * shape.columns * (cls_type_bytes(job->precision) + real_bytes(job)));
  if (is_held)
    launch_held(job, shape, (tile_shape){tile.group, tile.width, vectors}, group);
  else
    launch(job, shape, tile, group, tiles_in_part(shape, tile, parts));
}

const cls_benchmark softmax_benchmark = {
    .interface_version = CLS_INTERFACE_VERSION,
    .name = "softmax",
    .summary = "exp(x - max) over its sum",
    .size_kind = CLS_SIZE_IMAGE,
    .size_help = "rows by columns",
    .default_size = "4096",
    .precisions = CLS_FLOATS,
    .params = (const cls_key[]){{.name = "axis",
                                 .help = "What sums to 1: the whole image, or each row",
                                 .fallback = "all",
                                 .words = CLS_WORDS("all", "row")},
                                {0}},
    .knobs = (const cls_key[]){STREAM_KNOBS,
                               {"partitions", "Groups that share a row", CLS_INTEGER, NULL, 1,
                                1 << 16, CLS_ANY, NULL},
                               BYPASS_KNOB,
                               {0}},
    .variants =
        (const cls_variant[]){{"naive", "One element for each work-item", naive},
                              {"tuned", "Vectors, with the maximum and the sum in one pass", tuned},
                              {0}},
    .unit = CLS_UNIT_BYTES,
    .work_help = "2HW elements; in fp16, y is fp32",
    .tolerance_help = "64 + 4 n^0.25 unit roundoffs, n being the terms in a sum, of the scale: y, "
                      "times (max - x) / 16 where that is more than 1",
    .plan = plan,
    .verify = softmax_verify,
};
