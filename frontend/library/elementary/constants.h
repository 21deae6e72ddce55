/* Written by constants.sollya. */
#ifndef RUNQ_LIBRARY_ELEMENTARY_CONSTANTS_H
#define RUNQ_LIBRARY_ELEMENTARY_CONSTANTS_H
/* clang-format off */

/* ---- double ---- */

/* A short high part has an exact product with any whole number that it is used with. */
static const double rq_log_of_2_high = 0x1.62e42fefa39efp-1;
static const double rq_log_of_2_low = 0x1.abc9e3b39803fp-56;
static const double rq_short_log_of_2_high = 0x1.62e42fefa38p-1;
static const double rq_short_log_of_2_low = 0x1.ef35793c7673p-45;
static const double rq_log2_of_e_high = 0x1.71547652b82fep0;
static const double rq_log2_of_e_low = 0x1.777d0ffda0d24p-56;
static const double rq_log10_of_e_high = 0x1.bcb7b1526e50ep-2;
static const double rq_log10_of_e_low = 0x1.95355baaafad3p-57;
static const double rq_two_thirds_high = 0x1.5555555555555p-1;
static const double rq_two_thirds_low = 0x1.5555555555555p-55;
static const double rq_turn_high = 0x1.921fb54442d18p2;
static const double rq_turn_low = 0x1.1a62633145c07p-52;
static const double rq_short_eighth_turn_high = 0x1.921fb54442d18p-1;
static const double rq_short_eighth_turn_low = 0x1.1a62633145c07p-55;
static const double rq_quarter_turn = 0x1.921fb54442d18p0;
static const double rq_short_rest_of_quarter_turn_high = 0x1.1a626331p-54;
static const double rq_short_rest_of_quarter_turn_low = 0x1.1701b839a252p-88;
static const double rq_quarter_turns_per_radian = 0x1.45f306dc9c883p-1;
static const double rq_far_angle = 0x1p20;
static const double rq_root_of_half = 0x1.6a09e667f3bcdp-1;
static const double rq_erf_end = 0x1.8p2;

/* The bits of 1 / (2 pi), from the first that makes no whole turn of rq_far_angle's ulp. */
static const uint64_t rq_turn_words[] = {
    683565275U,
    10633286012715521524U,
    9028933783043745126U,
    5697304288134715626U,
    17847467735417166734U,
    10417798696687258554U,
    9400248854278273735U,
    3191479626847260029U,
    5453526139436211209U,
    12472683503909369230U,
    6977428759626455010U,
    17257312249475638783U,
    17834648166659245154U,
    15457087604013244339U,
    14551907122948444121U,
    12076396402289798833U,
    18084622525328903805U,
    16326855670496155628U,
    5180079937746422801U,
};

/* (exp(x) - 1 - x) / x^2, for |x| up to log(2) / 2 */
INLINE double rq_exp_series(double x)
{
    double sum = 0x1.ad8e6793ed88fp-26;
    sum = __builtin_fma(sum, x, 0x1.28b1eaad05a1cp-22);
    sum = __builtin_fma(sum, x, 0x1.71df220641f19p-19);
    sum = __builtin_fma(sum, x, 0x1.a019954387209p-16);
    sum = __builtin_fma(sum, x, 0x1.a01a012912cf5p-13);
    sum = __builtin_fma(sum, x, 0x1.6c16c185ea6fap-10);
    sum = __builtin_fma(sum, x, 0x1.111111112879p-7);
    sum = __builtin_fma(sum, x, 0x1.5555555550076p-5);
    sum = __builtin_fma(sum, x, 0x1.55555555554f5p-3);
    return __builtin_fma(sum, x, 0x1.000000000000bp-1);
}

/* The same, closely enough for exp(x) - 1 */
INLINE double rq_expm1_series(double x)
{
    double sum = 0x1.1f8f1d090600cp-29;
    sum = __builtin_fma(sum, x, 0x1.af62580da1d3fp-26);
    sum = __builtin_fma(sum, x, 0x1.27e4ca56a1087p-22);
    sum = __builtin_fma(sum, x, 0x1.71ddf68d8f3a4p-19);
    sum = __builtin_fma(sum, x, 0x1.a01a01ae15b42p-16);
    sum = __builtin_fma(sum, x, 0x1.a01a01b07697cp-13);
    sum = __builtin_fma(sum, x, 0x1.6c16c16c14ef8p-10);
    sum = __builtin_fma(sum, x, 0x1.111111110f5acp-7);
    sum = __builtin_fma(sum, x, 0x1.5555555555558p-5);
    sum = __builtin_fma(sum, x, 0x1.5555555555559p-3);
    return __builtin_fma(sum, x, 0x1p-1);
}

/* (sinh(r) - r) / r^3 of x = r^2, for |r| up to log(2) / 2 */
INLINE double rq_sinh_series(double x)
{
    double sum = 0x1.af6243cb0d0dap-26;
    sum = __builtin_fma(sum, x, 0x1.71ddf69847501p-19);
    sum = __builtin_fma(sum, x, 0x1.a01a01b072ff8p-13);
    sum = __builtin_fma(sum, x, 0x1.111111110f5b2p-7);
    return __builtin_fma(sum, x, 0x1.5555555555559p-3);
}

/* (cosh(r) - 1) / r^2, likewise */
INLINE double rq_cosh_series(double x)
{
    double sum = 0x1.1f8d327596a56p-29;
    sum = __builtin_fma(sum, x, 0x1.27e4cb6328465p-22);
    sum = __builtin_fma(sum, x, 0x1.a01a01adb78dep-16);
    sum = __builtin_fma(sum, x, 0x1.6c16c16c14f9fp-10);
    sum = __builtin_fma(sum, x, 0x1.5555555555558p-5);
    return __builtin_fma(sum, x, 0x1p-1);
}

/* (2 atanh(s) - 2 s) / s^3 of x = s^2, for |s| up to 3 - sqrt(8) */
INLINE double rq_atanh_series(double x)
{
    double sum = 0x1.2f041b8e6ae61p-3;
    sum = __builtin_fma(sum, x, 0x1.39a1e2daf37a5p-3);
    sum = __builtin_fma(sum, x, 0x1.74663d04574f6p-3);
    sum = __builtin_fma(sum, x, 0x1.c71c5214811cdp-3);
    sum = __builtin_fma(sum, x, 0x1.24924941e0829p-2);
    sum = __builtin_fma(sum, x, 0x1.999999997ff2bp-2);
    return __builtin_fma(sum, x, 0x1.5555555555592p-1);
}

/* (2 atanh(s) - 2 s - 2 s^3 / 3) / s^5 of x = s^2, for |s| up to 3 - sqrt(8) */
INLINE double rq_fine_atanh_series(double x)
{
    double sum = 0x1.eac0abc429bc5p-4;
    sum = __builtin_fma(sum, x, 0x1.de3e17469707fp-4);
    sum = __builtin_fma(sum, x, 0x1.11206ad84afacp-3);
    sum = __builtin_fma(sum, x, 0x1.3b1364e71b335p-3);
    sum = __builtin_fma(sum, x, 0x1.745d1828e749fp-3);
    sum = __builtin_fma(sum, x, 0x1.c71c71c597639p-3);
    sum = __builtin_fma(sum, x, 0x1.2492492492f4cp-2);
    return __builtin_fma(sum, x, 0x1.9999999999996p-2);
}

/* Roughly x^(-1/3), for x from sqrt(1/8) to sqrt(8) */
INLINE double rq_inverse_cbrt_series(double x)
{
    double sum = -0x1.2832ce27f6f2ap-5;
    sum = __builtin_fma(sum, x, 0x1.5abd9a3427977p-2);
    sum = __builtin_fma(sum, x, -0x1.3fb991f4104e4p0);
    sum = __builtin_fma(sum, x, 0x1.29c39f261ebcbp1);
    sum = __builtin_fma(sum, x, -0x1.334765173a13ep1);
    return __builtin_fma(sum, x, 0x1.025e80d4706fep1);
}

/* (sin(r) - r) / r^3 of x = r^2, for |r| up to pi / 4 */
INLINE double rq_sin_series(double x)
{
    double sum = 0x1.5d8d6e1091e0bp-33;
    sum = __builtin_fma(sum, x, -0x1.ae5e52092adc7p-26);
    sum = __builtin_fma(sum, x, 0x1.71de355c5f14p-19);
    sum = __builtin_fma(sum, x, -0x1.a01a019befb93p-13);
    sum = __builtin_fma(sum, x, 0x1.111111110f751p-7);
    return __builtin_fma(sum, x, -0x1.5555555555548p-3);
}

/* (cos(r) - 1 + r^2 / 2) / r^4, likewise */
INLINE double rq_cos_series(double x)
{
    double sum = -0x1.8fa5c165deabdp-37;
    sum = __builtin_fma(sum, x, 0x1.1ee9da88f4795p-29);
    sum = __builtin_fma(sum, x, -0x1.27e4f7f008783p-22);
    sum = __builtin_fma(sum, x, 0x1.a01a019c8d949p-16);
    sum = __builtin_fma(sum, x, -0x1.6c16c16c1500cp-10);
    return __builtin_fma(sum, x, 0x1.555555555554bp-5);
}

/* (asin(r) - r) / r^3 of x = r^2, for |r| up to 1/2 */
INLINE double rq_asin_series(double x)
{
    double sum = 0x1.056d6c811e11dp-5;
    sum = __builtin_fma(sum, x, -0x1.09d3283359a11p-6);
    sum = __builtin_fma(sum, x, 0x1.3ff4a9908c2fbp-6);
    sum = __builtin_fma(sum, x, 0x1.abcf5cd7f156ep-8);
    sum = __builtin_fma(sum, x, 0x1.8ec2fca60060dp-7);
    sum = __builtin_fma(sum, x, 0x1.c6fdc1aaa597cp-7);
    sum = __builtin_fma(sum, x, 0x1.1c6be1a68770cp-6);
    sum = __builtin_fma(sum, x, 0x1.6e89f440197a8p-6);
    sum = __builtin_fma(sum, x, 0x1.f1c72c38fb342p-6);
    sum = __builtin_fma(sum, x, 0x1.6db6db427a4f8p-5);
    sum = __builtin_fma(sum, x, 0x1.333333336e80fp-4);
    return __builtin_fma(sum, x, 0x1.555555555539p-3);
}

/* (atan(r) - r) / r^3, likewise */
INLINE double rq_atan_series(double x)
{
    double sum = 0x1.4b83dcb5d9702p-7;
    sum = __builtin_fma(sum, x, -0x1.c17fb6ad560d1p-6);
    sum = __builtin_fma(sum, x, 0x1.56f5c027c5b34p-5);
    sum = __builtin_fma(sum, x, -0x1.a39864e5a4c39p-5);
    sum = __builtin_fma(sum, x, 0x1.dfe977c6dc21ep-5);
    sum = __builtin_fma(sum, x, -0x1.10f31f1dac3ebp-4);
    sum = __builtin_fma(sum, x, 0x1.3b113dc14f3cdp-4);
    sum = __builtin_fma(sum, x, -0x1.745cf4cb39789p-4);
    sum = __builtin_fma(sum, x, 0x1.c71c7090e8ec7p-4);
    sum = __builtin_fma(sum, x, -0x1.249249215de3bp-3);
    sum = __builtin_fma(sum, x, 0x1.9999999991142p-3);
    return __builtin_fma(sum, x, -0x1.5555555555516p-2);
}

/* (erf(r) - r) / r of x = r^2, for |r| up to 1 */
INLINE double rq_erf_series(double x)
{
    double sum = 0x1.25ec3cb65512ap-34;
    sum = __builtin_fma(sum, x, -0x1.452ac54f53ebbp-30);
    sum = __builtin_fma(sum, x, 0x1.fc0d5c2ee7653p-27);
    sum = __builtin_fma(sum, x, -0x1.5f8e4d240cd84p-23);
    sum = __builtin_fma(sum, x, 0x1.b9ed71fb0f591p-20);
    sum = __builtin_fma(sum, x, -0x1.f4d31d85b4f19p-17);
    sum = __builtin_fma(sum, x, 0x1.f9a3342152cf5p-14);
    sum = __builtin_fma(sum, x, -0x1.c02db49229b1fp-11);
    sum = __builtin_fma(sum, x, 0x1.565bcd126d6edp-8);
    sum = __builtin_fma(sum, x, -0x1.b82ce312ab0a3p-6);
    sum = __builtin_fma(sum, x, 0x1.ce2f21a04360fp-4);
    sum = __builtin_fma(sum, x, -0x1.812746b0379fdp-2);
    return __builtin_fma(sum, x, 0x1.06eba8214db69p-3);
}

/* log(erfc(1 + x)) up to rq_erf_end, the more closely the larger erfc is */
INLINE double rq_log_erfc_series(double x)
{
    double sum = -0x1.5661dffa9a486p-38;
    sum = __builtin_fma(sum, x, 0x1.066cb6289c78fp-33);
    sum = __builtin_fma(sum, x, -0x1.6a9eec99cee54p-30);
    sum = __builtin_fma(sum, x, 0x1.24b900fcc777cp-27);
    sum = __builtin_fma(sum, x, -0x1.1ed8d6105facbp-25);
    sum = __builtin_fma(sum, x, 0x1.f25cd31e34709p-25);
    sum = __builtin_fma(sum, x, 0x1.b7cf14cb6be4cp-23);
    sum = __builtin_fma(sum, x, -0x1.1e24720f53354p-19);
    sum = __builtin_fma(sum, x, 0x1.448463e23c2ep-17);
    sum = __builtin_fma(sum, x, -0x1.c852a9e330822p-16);
    sum = __builtin_fma(sum, x, 0x1.b92dd961283d6p-16);
    sum = __builtin_fma(sum, x, 0x1.f1b04a9061839p-13);
    sum = __builtin_fma(sum, x, -0x1.033f5a13015b9p-9);
    sum = __builtin_fma(sum, x, 0x1.48c9d37fc2411p-7);
    sum = __builtin_fma(sum, x, -0x1.5477f099b6c9ep-5);
    sum = __builtin_fma(sum, x, -0x1.afabc11a2afd9p-1);
    sum = __builtin_fma(sum, x, -0x1.51c9b0006c21ap1);
    return __builtin_fma(sum, x, -0x1.d97fbf27aa2a1p0);
}

/* ---- float ---- */

/* A short high part has an exact product with any whole number that it is used with. */
static const float rq_log_of_2_highf = 0x1.62e43p-1f;
static const float rq_log_of_2_lowf = -0x1.05c61p-29f;
static const float rq_short_log_of_2_highf = 0x1.62e4p-1f;
static const float rq_short_log_of_2_lowf = 0x1.7f7d1cp-20f;
static const float rq_log2_of_e_highf = 0x1.715476p0f;
static const float rq_log2_of_e_lowf = 0x1.4ae0cp-26f;
static const float rq_log10_of_e_highf = 0x1.bcb7b2p-2f;
static const float rq_log10_of_e_lowf = -0x1.5b235ep-27f;
static const float rq_two_thirds_highf = 0x1.555556p-1f;
static const float rq_two_thirds_lowf = -0x1.555556p-26f;
static const float rq_turn_highf = 0x1.921fb6p2f;
static const float rq_turn_lowf = -0x1.777a5cp-23f;
static const float rq_short_eighth_turn_highf = 0x1.921fbp-1f;
static const float rq_short_eighth_turn_lowf = 0x1.5110b4p-23f;
static const float rq_quarter_turnf = 0x1.921fb6p0f;
static const float rq_short_rest_of_quarter_turn_highf = -0x1.778p-25f;
static const float rq_short_rest_of_quarter_turn_lowf = 0x1.68c234p-39f;
static const float rq_quarter_turns_per_radianf = 0x1.45f306p-1f;
static const float rq_far_anglef = 0x1p12f;
static const float rq_root_of_halff = 0x1.6a09e6p-1f;
static const float rq_erf_endf = 0x1p2f;

/* The bits of 1 / (2 pi), from the first that makes no whole turn of rq_far_angle's ulp. */
static const uint32_t rq_turn_wordsf[] = {
    333772U,
    460485152U,
    2840584506U,
    3197086118U,
    3993426708U,
    2898911772U,
    2182083211U,
};

/* (exp(x) - 1 - x) / x^2, for |x| up to log(2) / 2 */
INLINE float rq_exp_seriesf(float x)
{
    float sum = 0x1.696e34p-10f;
    sum = __builtin_fmaf(sum, x, 0x1.123f78p-7f);
    sum = __builtin_fmaf(sum, x, 0x1.555a12p-5f);
    sum = __builtin_fmaf(sum, x, 0x1.55548ap-3f);
    return __builtin_fmaf(sum, x, 0x1.fffffap-2f);
}

/* The same, closely enough for exp(x) - 1 */
INLINE float rq_expm1_seriesf(float x)
{
    float sum = 0x1.a28deep-13f;
    sum = __builtin_fmaf(sum, x, 0x1.6d495p-10f);
    sum = __builtin_fmaf(sum, x, 0x1.110fe2p-7f);
    sum = __builtin_fmaf(sum, x, 0x1.5554ecp-5f);
    sum = __builtin_fmaf(sum, x, 0x1.555556p-3f);
    return __builtin_fmaf(sum, x, 0x1p-1f);
}

/* (sinh(r) - r) / r^3 of x = r^2, for |r| up to log(2) / 2 */
INLINE float rq_sinh_seriesf(float x)
{
    float sum = 0x1.a2895ep-13f;
    sum = __builtin_fmaf(sum, x, 0x1.110fe4p-7f);
    return __builtin_fmaf(sum, x, 0x1.555556p-3f);
}

/* (cosh(r) - 1) / r^2, likewise */
INLINE float rq_cosh_seriesf(float x)
{
    float sum = 0x1.6d56ecp-10f;
    sum = __builtin_fmaf(sum, x, 0x1.5554ep-5f);
    return __builtin_fmaf(sum, x, 0x1p-1f);
}

/* (log(1 + x) - x) / x^2, for 1 + x from sqrt(1/2) to sqrt(2) */
INLINE float rq_log1p_seriesf(float x)
{
    float sum = -0x1.384e4cp-4f;
    sum = __builtin_fmaf(sum, x, 0x1.086468p-3f);
    sum = __builtin_fmaf(sum, x, -0x1.0f400cp-3f);
    sum = __builtin_fmaf(sum, x, 0x1.226da2p-3f);
    sum = __builtin_fmaf(sum, x, -0x1.5425b8p-3f);
    sum = __builtin_fmaf(sum, x, 0x1.99a41cp-3f);
    sum = __builtin_fmaf(sum, x, -0x1.000432p-2f);
    sum = __builtin_fmaf(sum, x, 0x1.55555p-2f);
    return __builtin_fmaf(sum, x, -0x1.fffff8p-2f);
}

/* (2 atanh(s) - 2 s - 2 s^3 / 3) / s^5 of x = s^2, for |s| up to 3 - sqrt(8) */
INLINE float rq_fine_atanh_seriesf(float x)
{
    float sum = 0x1.dfa11ep-3f;
    sum = __builtin_fmaf(sum, x, 0x1.24528p-2f);
    return __builtin_fmaf(sum, x, 0x1.999ap-2f);
}

/* Roughly x^(-1/3), for x from sqrt(1/8) to sqrt(8) */
INLINE float rq_inverse_cbrt_seriesf(float x)
{
    float sum = -0x1.283286p-5f;
    sum = __builtin_fmaf(sum, x, 0x1.5abd52p-2f);
    sum = __builtin_fmaf(sum, x, -0x1.3fb95cp0f);
    sum = __builtin_fmaf(sum, x, 0x1.29c37ap1f);
    sum = __builtin_fmaf(sum, x, -0x1.33474ep1f);
    return __builtin_fmaf(sum, x, 0x1.025e7cp1f);
}

/* (sin(r) - r) / r^3 of x = r^2, for |r| up to pi / 4 */
INLINE float rq_sin_seriesf(float x)
{
    float sum = -0x1.9952ecp-13f;
    sum = __builtin_fmaf(sum, x, 0x1.110776p-7f);
    return __builtin_fmaf(sum, x, -0x1.555546p-3f);
}

/* (cos(r) - 1 + r^2 / 2) / r^4, likewise */
INLINE float rq_cos_seriesf(float x)
{
    float sum = 0x1.99e8fcp-16f;
    sum = __builtin_fmaf(sum, x, -0x1.6c0c2ap-10f);
    return __builtin_fmaf(sum, x, 0x1.55554ap-5f);
}

/* (asin(r) - r) / r^3 of x = r^2, for |r| up to 1/2 */
INLINE float rq_asin_seriesf(float x)
{
    float sum = 0x1.5959aap-5f;
    sum = __builtin_fmaf(sum, x, 0x1.8c415ap-6f);
    sum = __builtin_fmaf(sum, x, 0x1.747b72p-5f);
    sum = __builtin_fmaf(sum, x, 0x1.330206p-4f);
    return __builtin_fmaf(sum, x, 0x1.5555c8p-3f);
}

/* (atan(r) - r) / r^3, likewise */
INLINE float rq_atan_seriesf(float x)
{
    float sum = -0x1.a43b3p-5f;
    sum = __builtin_fmaf(sum, x, 0x1.a01416p-4f);
    sum = __builtin_fmaf(sum, x, -0x1.224ba2p-3f);
    sum = __builtin_fmaf(sum, x, 0x1.997b1ep-3f);
    return __builtin_fmaf(sum, x, -0x1.555512p-2f);
}

/* (erf(r) - r) / r of x = r^2, for |r| up to 1 */
INLINE float rq_erf_seriesf(float x)
{
    float sum = 0x1.4917a4p-14f;
    sum = __builtin_fmaf(sum, x, -0x1.a3d812p-11f);
    sum = __builtin_fmaf(sum, x, 0x1.540172p-8f);
    sum = __builtin_fmaf(sum, x, -0x1.b7f88cp-6f);
    sum = __builtin_fmaf(sum, x, 0x1.ce2cf2p-4f);
    sum = __builtin_fmaf(sum, x, -0x1.81273ep-2f);
    return __builtin_fmaf(sum, x, 0x1.06eba8p-3f);
}

/* log(erfc(1 + x)) up to rq_erf_end, the more closely the larger erfc is */
INLINE float rq_log_erfc_seriesf(float x)
{
    float sum = -0x1.6bd7e2p-16f;
    sum = __builtin_fmaf(sum, x, 0x1.2f978cp-12f);
    sum = __builtin_fmaf(sum, x, -0x1.07b664p-9f);
    sum = __builtin_fmaf(sum, x, 0x1.4933cp-7f);
    sum = __builtin_fmaf(sum, x, -0x1.547cfp-5f);
    sum = __builtin_fmaf(sum, x, -0x1.afabbcp-1f);
    sum = __builtin_fmaf(sum, x, -0x1.51c9bp1f);
    return __builtin_fmaf(sum, x, -0x1.d97fcp0f);
}

/* clang-format on */
#endif
