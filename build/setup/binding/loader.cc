// The addon that Node loads. TensorFlow logs from its static initialisers, before it reads its own log level,
// so this opens the real binding with standard error shut.
#include <dlfcn.h>
#include <fcntl.h>
#include <node_api.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>

NAPI_MODULE_INIT() {
  const char* level = getenv("TF_CPP_MIN_LOG_LEVEL");
  const bool quiet = level && strcmp(level, "0") != 0;
  const int standard_error = dup(STDERR_FILENO);
  const int nowhere = open("/dev/null", O_WRONLY);
  if (quiet) dup2(nowhere, STDERR_FILENO);
  void* binding = dlopen("$ORIGIN/tfjs_binding.so", RTLD_LAZY);
  dup2(standard_error, STDERR_FILENO);
  close(standard_error);
  close(nowhere);

  void* initialise = binding ? dlsym(binding, "napi_register_module_v1") : nullptr;
  if (!initialise) {
    napi_throw_error(env, nullptr, dlerror());
    return nullptr;
  }
  return reinterpret_cast<napi_addon_register_func>(initialise)(env, exports);
}
