"""Users' kernels with images, samplers and structs. They share one source."""
from own_kernels import without

TEXT = """
typedef read_only image3d_t volume;
typedef sampler_t lookup;
typedef struct { char tag; float3 at; struct { short id; } inner; float w[3]; } point;
kernel void named(volume x, lookup s, write_only image2d_array_t y) {}
kernel void same(read_only image3d_t x, sampler_t s, write_only image2d_array_t y) {
  int4 at = (int4)(get_global_id(0), get_global_id(1), get_global_id(2), 0);
  write_imageui(y, at, read_imageui(x, s, at));
}
kernel void line(read_only image1d_t x, write_only image1d_buffer_t y, int skipped) {
  int i = get_global_id(0);
  if (i != skipped) write_imagef(y, i, read_imagef(x, i));
}
kernel void move(global const point *x, global point *y, point p, int2 c, global float *none) {
  int i = get_global_id(0);
  y[i].tag = x[i].tag + p.tag;
  y[i].at = x[i].at + p.at;
  y[i].inner.id = x[i].inner.id + c.x * c.y + !none;
  for (int k = 0; k < 3; k++) y[i].w[k] = p.w[k];
}
kernel void add(global float3 *t) { t[get_global_id(0)] += QUARTER * GAIN; }
kernel void take(global const float3 *t, global float3 *y) {
  y[get_global_id(0)] = t[get_global_id(0)];
}
"""
BASE = {"benchmark": "kernel", "source": ["own.cl"], "sizes": 12, "global": "n",
        "defines": {"QUARTER": "n / 4", "GAIN": "0.5f"}, "reference": "unoptimized"}
X = {"name": "x", "role": "input", "image": "3d", "type": "uchar", "shape": [2, 3, 5]}
Y = {**X, "name": "y", "role": "output", "image": "2d-array"}
SAMPLER = {"sampler": {"edge": "clamp"}}
SAME = {**BASE, "entry": "same", "args": [X, SAMPLER, Y], "global": [5, 3, 2]}
POINT = [{"name": "tag", "type": "char", "value": 2},
         {"name": "at", "type": "float3", "value": [1, 2, 3]},
         {"name": "inner", "fields": [{"name": "id", "type": "short", "value": "n"}]},
         {"name": "w", "type": "float", "count": 3, "value": [4, 5, ".inf"]}]
BARE = [without(POINT[0], "value"), without(POINT[1], "value"),
        {"name": "inner", "fields": [{"name": "id", "type": "short"}]}, without(POINT[3], "value")]
MOVE = {**BASE, "entry": "move", "args": [
    {"name": "x", "role": "input", "count": "n", "fields": POINT},
    {"name": "y", "role": "output", "count": "n", "fields": BARE},
    {"fields": POINT}, {"type": "int2", "value": [3, 5]}, {"role": "none"}]}
SUM = {**BASE, "args": [{"name": "t", "role": "scratch", "type": "float3", "count": "n", "fill": 1},
                        {"name": "y", "role": "output", "type": "float3", "count": "n"}],
       "launches": [{"entry": "add", "args": ["t"], "repeat": 4}, {"entry": "take"}]}
ROW = {"shape": "n", "image": "1d", "type": "unorm8"}


def line(skipped):
    """Copies a row of pixels but for one, with a bound that any value meets."""
    return {**BASE, "entry": "line", "tolerance": {"abs": 1}, "args": [
        {**X, **ROW}, {**Y, **ROW, "image": "1d-buffer"}, {"type": "int", "value": skipped}]}
