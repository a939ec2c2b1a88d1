"""Users' kernels for the tests. They share one source, and so few compiled programs."""
SOURCE_TEXT = """
kernel void scale(global const float *x, global float *y, float a, int len) {
  int i = get_global_id(0);
  if (i < len) y[i] += a * x[i];
}
kernel void plain(global const float *x, global float *y, float a, int len) {
  for (int i = 0; i < len; i++) y[i] += a * x[i];
}
kernel void careless(global const float *x, global float *y, float a, int len) {
  int i = get_global_id(0);
  y[i] = i < len ? y[i] + a * x[i] : 0;
}
kernel void early(global const float *x, global float *y, float a, int len) {
  int i = get_global_id(0);
  if (i < len) y[i] += a * x[i];
  y[-len] = 0;
}
kernel void wild(global const float *x, global float *y, float a, int len) {
  y[(size_t)len << 36] = a;
}
"""

X = {"name": "x", "role": "input", "type": "float", "count": "n"}
Y = {"name": "y", "role": "in-out", "type": "float", "count": "n"}
A = {"name": "a", "type": "float", "value": 2.5}
LEN = {"name": "len", "type": "int", "value": "n"}

SCALE = {"benchmark": "kernel", "source": "own.cl", "entry": "scale", "sizes": 1000,
         "args": [X, Y, A, LEN], "global": "round_up(n, 16)", "local": 16,
         "reference": {"entry": "plain", "global": 1, "local": 1}}


def without(mapping, *keys):
    return {key: value for key, value in mapping.items() if key not in keys}
