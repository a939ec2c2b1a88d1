/* Transposes a layer's weights from filters x terms to terms x filters, so that one vector holds a
   term of neighbouring filters. It runs once, untimed, with a work-item for each weight. */
#include "common/types.cl"

kernel void conv_layer_packing(global const PACKED(1) * w, global PACKED(1) * packed,
                               index_t filters, index_t terms) {
  const index_t at = get_global_id(0);
  if (at < filters * terms)
    packed[at] = w[at % filters * terms + at / filters];
}
