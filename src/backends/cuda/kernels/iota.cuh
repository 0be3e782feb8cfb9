struct Arguments {
  Word* result;
  Word count;
};

extern "C" __global__ void __launch_bounds__(kBlock) rushlight_iota(const Arguments a) {
  if (thread_number() < a.count) a.result[thread_number()] = thread_number();
}
