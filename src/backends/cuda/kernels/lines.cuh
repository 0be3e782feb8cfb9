// Carries lines to or from the dense form that cuFFT takes.

struct Arguments {
  To* result;
  const From* input;
  /// Elements from this place in a line on are zero.
  Word given;
  /// The first element, and the one at this place, lose their imaginary parts. -1 for neither.
  Word real_end;
  Word conjugates;
  double scale;
  /// The strides of the result, of the input, and of the place in a line.
  Layout<kDims, 3> layout;
};

extern "C" __global__ void __launch_bounds__(kBlock) rushlight_lines(const Arguments a) {
  if (thread_number() >= a.layout.count) return;
  const auto offsets = a.layout.locate(thread_number());
  const Word place = offsets[2];
  Complex<Real> x = {};
  if (place < a.given) x = narrow<Complex<Real>>(a.input[offsets[1]]);
  if (a.conjugates) x.imag = -x.imag;
  if (a.real_end >= 0 && (place == 0 || place == a.real_end)) x.imag = 0;
  a.result[offsets[0]] = narrow<To>(Complex<Real>{x.real * Real(a.scale), x.imag * Real(a.scale)});
}
