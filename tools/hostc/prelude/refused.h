// What the host does not support. Using one of these names is an error that gives the name and the line.
#pragma once

#define GPUSHIM_REFUSE(name, what)            \
  template <class... Given, class... Deduced> \
  __device__ int name(Deduced...) GPUSHIM_REFUSED(what);

typedef unsigned long long cudaTextureObject_t GPUSHIM_REFUSED("textures");
typedef unsigned long long cudaSurfaceObject_t GPUSHIM_REFUSED("surfaces");
GPUSHIM_REFUSE(tex1D, "textures")
GPUSHIM_REFUSE(tex1Dfetch, "textures")
GPUSHIM_REFUSE(tex1DLayered, "textures")
GPUSHIM_REFUSE(tex1DLod, "textures")
GPUSHIM_REFUSE(tex2D, "textures")
GPUSHIM_REFUSE(tex2Dgather, "textures")
GPUSHIM_REFUSE(tex2DLayered, "textures")
GPUSHIM_REFUSE(tex2DLod, "textures")
GPUSHIM_REFUSE(tex3D, "textures")
GPUSHIM_REFUSE(tex3DLod, "textures")
GPUSHIM_REFUSE(texCubemap, "textures")
GPUSHIM_REFUSE(surf1Dread, "surfaces")
GPUSHIM_REFUSE(surf1Dwrite, "surfaces")
GPUSHIM_REFUSE(surf2Dread, "surfaces")
GPUSHIM_REFUSE(surf2Dwrite, "surfaces")
GPUSHIM_REFUSE(surf3Dread, "surfaces")
GPUSHIM_REFUSE(surf3Dwrite, "surfaces")

GPUSHIM_REFUSE(cudaConfigureCall, "device-side launches")
GPUSHIM_REFUSE(__cudaPushCallConfiguration, "device-side launches")
GPUSHIM_REFUSE(cudaDeviceSynchronize, "device-side launches")

GPUSHIM_REFUSE(__isGlobal, "telling address spaces apart")
GPUSHIM_REFUSE(__isShared, "telling address spaces apart")
GPUSHIM_REFUSE(__isConstant, "telling address spaces apart")
GPUSHIM_REFUSE(__isLocal, "telling address spaces apart")
GPUSHIM_REFUSE(__cvta_generic_to_shared, "telling address spaces apart")
#undef GPUSHIM_REFUSE

#define __cluster_dims__(...) _Pragma("GCC error \"the host back end does not support __cluster_dims__\"")
