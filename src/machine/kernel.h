/* What Linux itself knows of NVIDIA hardware, for when the driver's libraries do not answer. */
#pragma once

#include "model/machine.h"

/* The release of the loaded kernel module, or NULL. */
const char *kernel_module_release(Arena *arena);

/* From the kernel module, else a Jetson's device tree, else the PCI bus; in bus order. */
Gpus kernel_gpus(Arena *arena, Strings *uuids);

bool kernel_is_wsl(Arena *arena);
bool kernel_is_container(Arena *arena);
