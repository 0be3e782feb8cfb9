// The constants of the elementary functions. Polynomials begin with their constant term, and are
// weighted least-squares fits, reweighted towards the least greatest error.

/// Partial specializations, whose tables the compiler does not mind going unused.
template <typename T, typename = T>
struct Fits;

template <typename T>
struct Fits<T, float> {
  /// The first part is short enough for its product with an exponent to be exact.
  static constexpr float kLn2[2] = {0.693145751953125F, 1.42860682e-6F};
  /// Beyond these, e^x rounds to zero and to infinity.
  static constexpr float kLeastLog = -104;
  static constexpr float kMostLog = 89;
  /// From here on, e^-x is lost beside 1.
  static constexpr float kFaded = 20;

  /// (e^r - 1 - r) / r^2, for |r| up to ln(2) / 2.
  static constexpr std::array kExp = {0.499999981F, 0.166665425F, 0.0416672081F, 8.3666679e-3F,
                                      1.3882188e-3F};
  /// r coth(r / 2) in r^2, as far.
  static constexpr std::array kCoth = {2.F, 0.166666254F, -2.76670583e-3F};

  /// (2 artanh(s) - 2 s) / s^3 in s^2, for |s| up to 3 - sqrt(8).
  static constexpr std::array kArtanh = {0.66666777F, 0.399774574F, 0.298740779F};
  /// What is left of that after 2/3, over s^2.
  static constexpr std::array kArtanhRest = {0.400001533F, 0.285470243F, 0.234211697F};
  /// 2 artanh(s) / s in s^2, up to s = 1/3.
  static constexpr std::array kWideArtanh = {2.F, 0.666664126F, 0.40021723F, 0.279987998F,
                                             0.280259781F};
  /// In two parts each.
  static constexpr float kTwoThirds[2] = {0x1.555556p-1F, -0x1.555556p-26F};
  static constexpr float kLog10OfE[2] = {0x1.bcb7b2p-2F, -0x1.5b235ep-27F};

  /// (sin(r) - r) / r^3 and (cos(r) - 1) / r^2 in r^2, for |r| up to pi / 4.
  static constexpr std::array kSine = {-0.166666548F, 8.33216795e-3F, -1.95159071e-4F};
  static constexpr std::array kCosine = {-0.499999997F, 0.0416666227F, -1.38867447e-3F,
                                         2.43886451e-5F};
  static constexpr float kHalfPi[3] = {0x1.921fb6p0F, -0x1.777a5cp-25F, -0x1.ee59dap-50F};
  /// Each part but the last is so short that its product with a count of quarter turns is exact.
  static constexpr float kPi[4] = {3.140625F, 9.670257568359375e-4F, 6.2771141529083251953e-7F,
                                   1.2154201256553420762e-10F};
  /// For each of those two.
  static constexpr float kLargestAngles[2] = {0x1p18F, 0x1p12F};
  /// (atan(t) - t) / t^3 in t^2, up to t = 1.
  static constexpr std::array kAtan = {-0.333331654F,  0.199940972F, -0.142138671F,  0.106775484F,
                                       -0.0757754019F, 0.043517042F, -0.0165584396F, 2.9688468e-3F};

  /// erf(x) / x as a ratio in x^2, up to where erf rounds to 1.
  static constexpr float kErfReach = 3.92F;
  static constexpr std::array kErfAbove = {1.12837911F,    0.190406978F,   5.27487956e-2F,
                                           3.76564008e-3F, 2.84883427e-4F, 2.05008587e-6F};
  static constexpr std::array kErfBelow = {
      1.F, 0.502076507F, 0.11410933F, 1.49692623e-2F, 1.16254145e-3F, 3.80917372e-5F};
  /// erfc(x) e^(x^2) as a ratio in x, up to where erfc rounds to 0.
  static constexpr float kErfcReach = 10.1F;
  static constexpr std::array kErfcAbove = {1.F, 1.23637381F, 0.729365057F, 0.228108041F,
                                            0.0325451477F};
  static constexpr std::array kErfcBelow = {1.F,        2.36475337F,  2.39769586F,
                                            1.3211695F, 0.404337936F, 0.0576840568F};
};

template <typename T>
struct Fits<T, double> {
  static constexpr double kLn2[2] = {0x1.62e42feep-1, 0x1.a39ef35793c76p-33};
  static constexpr double kLeastLog = -746;
  static constexpr double kMostLog = 710;
  static constexpr double kFaded = 40;

  static constexpr std::array kExp = {
      0.50000000000000055,   0.16666666666666601,   0.04166666666657342,   8.3333333333812993e-3,
      1.3888888932531127e-3, 1.9841269737980844e-4, 2.4801504185557926e-5, 2.7557389625180623e-6,
      2.7626455029626884e-7, 2.505975061665268e-8};
  static constexpr std::array kCoth = {2.0,
                                       0.16666666666666601,
                                       -2.7777777777002386e-3,
                                       6.6137563178010928e-5,
                                       -1.6533898242672481e-6,
                                       4.1379884526758433e-8};

  static constexpr std::array kArtanh = {
      0.66666666666667353, 0.39999999999408536, 0.28571428743842266, 0.22222198414830367,
      0.18183573019238141, 0.15313816576371692, 0.14798403491538144};
  static constexpr std::array kArtanhRest = {
      0.4000000000000229,  0.28571428570083436, 0.22222222522805123, 0.18181784113128418,
      0.15386769151612543, 0.13256539276192054, 0.13198944991092491};
  static constexpr std::array kWideArtanh = {2.0,
                                             0.66666666666677888,
                                             0.39999999995994676,
                                             0.28571429063376592,
                                             0.22222192648802146,
                                             0.18182820829298183,
                                             0.15364191298317475,
                                             0.13587248315492384,
                                             0.098983154519153129,
                                             0.17748802971296888};
  static constexpr double kTwoThirds[2] = {0x1.5555555555555p-1, 0x1.5555555555555p-55};
  static constexpr double kLog10OfE[2] = {0x1.bcb7b1526e50ep-2, 0x1.95355baaafad3p-57};

  static constexpr std::array kSine = {-0.16666666666666631,   8.333333333322188e-3,
                                       -1.9841269829621777e-4, 2.7557313625426715e-6,
                                       -2.5050747403091754e-8, 1.5896157794253811e-10};
  static constexpr std::array kCosine = {-0.5,
                                         0.041666666666666484,
                                         -1.3888888888863381e-3,
                                         2.4801587284731908e-5,
                                         -2.7557313265882321e-7,
                                         2.0875599156984957e-9,
                                         -1.1354043615735677e-11};
  static constexpr double kHalfPi[3] = {0x1.921fb54442d18p0, 0x1.1a62633145c07p-54,
                                        -0x1.f1976b7ed8fbcp-110};
  static constexpr double kPi[4] = {0x1.921fb5p+1, 0x1.110b46p-25, 0x1.1a6263p-53,
                                    0x1.8a2e03707344ap-80};
  static constexpr double kLargestAngles[2] = {0x1p36, 0x1p20};
  static constexpr std::array kAtan = {
      -0.3333333333333309,   0.19999999999954991,   -0.14285714282777825,   0.11111111012953955,
      -0.090909071071704437, 0.076922810476944324,  -0.066664138735278989,  0.058805859232044517,
      -0.052537762159395383, 0.047231942225464849,  -0.04221458827259117,   0.036688262620627322,
      -0.029977233962167164, 0.022074913722263177,  -0.013985345400063597,  7.2565297893176455e-3,
      -2.915825688488408e-3, 8.4224208911603704e-4, -1.5452772001399149e-4, 1.3462283393267014e-5};

  static constexpr double kErfReach = 5.93;
  static constexpr std::array kErfAbove = {
      1.1283791670955125,    0.22013626618018006,    0.066114928016534586,   6.8875426806737075e-3,
      8.5546843249263387e-4, 5.6920094629609555e-5,  3.8990459243041636e-6,  1.6939203708160706e-7,
      6.7569449788082749e-9, 1.7188284145654926e-10, 3.3358772337891269e-12, 2.2275137862905662e-14,
      1.5722720714881443e-17};
  static constexpr std::array kErfBelow = {1.0,
                                           0.52842401969084188,
                                           0.13473416927960303,
                                           0.02198243737395685,
                                           2.5640960046368435e-3,
                                           2.2602372089322926e-4,
                                           1.5492764279680105e-5,
                                           8.3465908362568428e-7,
                                           3.5138516443603991e-8,
                                           1.1240163895954705e-9,
                                           2.5482887779698662e-11,
                                           3.3194178370693978e-13,
                                           8.8550944509449746e-16};
  static constexpr double kErfcReach = 27.3;
  static constexpr std::array kErfcAbove = {1.0,
                                            2.1900470233087175,
                                            2.3728198751833924,
                                            1.6332848025948328,
                                            0.77940035884436846,
                                            0.26630030150328989,
                                            0.065138589322145824,
                                            0.01103676482255374,
                                            1.1842987368748051e-3,
                                            6.2206638494892742e-5};
  static constexpr std::array kErfcBelow = {1.0,
                                            3.318426190404221,
                                            5.1172628559801428,
                                            4.8413241894844338,
                                            3.1212821800569738,
                                            1.4381291135990058,
                                            0.48173094736928087,
                                            0.11650470078363878,
                                            0.01961728551257674,
                                            2.0991148567455977e-3,
                                            1.1025839595250834e-4};
};

/// The coefficients of factor * p(stretch * x).
template <typename T, size_t kCount>
constexpr auto stretched(std::array<T, kCount> p, double stretch, double factor) {
  for (size_t i = 0; i < kCount; ++i, factor *= stretch) p[i] = static_cast<T>(p[i] * factor);
  return p;
}
