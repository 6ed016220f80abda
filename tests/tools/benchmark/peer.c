/* The two-layer net as a small C library would have it: flat arrays and plain loops. */
#include <math.h>

static void activate(const double *restrict w, int units, const double *restrict x, int width,
                     double *restrict o) {
    for (int j = 0; j < units; j++) {
        double sum = 0;
        for (int k = 0; k < width; k++) sum += w[j * width + k] * x[k];
        o[j] = 1 / (1 + exp(-sum));
    }
}

static void adjust(double *restrict w, int units, const double *restrict x, int width,
                   const double *restrict delta, double rate) {
    for (int j = 0; j < units; j++)
        for (int k = 0; k < width; k++) w[j * width + k] += rate * delta[j] * x[k];
}

void train(double *v, double *w, const double *inputs, const double *targets, int rows, int n_in,
           int n_hidden, int n_out, int epochs, double rate) {
    double h[n_hidden], hdelta[n_hidden], o[n_out], odelta[n_out];
    for (int epoch = 0; epoch < epochs; epoch++)
        for (int n = 0; n < rows; n++) {
            const double *i = inputs + n * n_in, *c = targets + n * n_out;
            activate(v, n_hidden, i, n_in, h);
            activate(w, n_out, h, n_hidden, o);
            for (int j = 0; j < n_out; j++) odelta[j] = (c[j] - o[j]) * o[j] * (1 - o[j]);
            for (int k = 0; k < n_hidden; k++) {
                double sum = 0;
                for (int j = 0; j < n_out; j++) sum += w[j * n_hidden + k] * odelta[j];
                hdelta[k] = h[k] * (1 - h[k]) * sum;
            }
            adjust(w, n_out, h, n_hidden, odelta, rate);
            adjust(v, n_hidden, i, n_in, hdelta, rate);
        }
}
