// Prints TensorFlow's registered kernels for each operation named, each list ending in a NUL.
#include <cstdio>
#include <string>
#include <string_view>

namespace tensorflow {
// Found at run time through LD_PRELOAD, since linking against so large a library is slow.
__attribute__((weak)) std::string KernelsRegisteredForOp(std::string_view name);
}

int main(int count, char** names) {
  for (int i = 1; i < count; i++) printf("%s%c", tensorflow::KernelsRegisteredForOp(names[i]).c_str(), 0);
}
