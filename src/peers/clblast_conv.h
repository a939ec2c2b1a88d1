/* conv-layer through CLBlast. */
#ifndef PEERS_CLBLAST_CONV_H
#define PEERS_CLBLAST_CONV_H

#include <clsuite.h>

void clblast_conv_plan(cls_job *job);

#endif
