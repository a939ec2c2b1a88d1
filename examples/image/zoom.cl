/* Enlarges the middle of a photo, with the sampler's linear filter. */
kernel void zoom(read_only image2d_t photo, sampler_t lookup, write_only image2d_t zoomed,
                 float factor) {
  int2 pixel = (int2)(get_global_id(0), get_global_id(1));
  float2 place = (convert_float2(pixel) + 0.5f) / convert_float2(get_image_dim(zoomed));
  write_imagef(zoomed, pixel, read_imagef(photo, lookup, 0.5f + (place - 0.5f) / factor));
}
