/* Both nets in C, for `neuralobj grade --run`. Build: cc -ffp-contract=off port.c -o port -lm */
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { MOST = 32 }; /* units in a layer, or examples */
static int two, n_in, n_hidden, n_out, epochs, count;
static int n_i, n_x; /* what the net takes in, with any bias; and what its output layer does */
static double rate, v[MOST][MOST], w[MOST][MOST], in[MOST][MOST], c[MOST][MOST], h[MOST], o[MOST];

static double number(void) { double x = 0; return scanf("%lf", &x) == 1 ? x : 0; }

static void activate(double m[][MOST], int units, const double *x, int width, double *out) {
    for (int j = 0; j < units; j++) {
        double sum = 0;
        for (int k = 0; k < width; k++) sum += m[j][k] * x[k];
        out[j] = 1 / (1 + exp(-sum));
    }
}

static void adjust(double m[][MOST], int units, const double *x, int width, const double *delta) {
    for (int j = 0; j < units; j++)
        for (int k = 0; k < width; k++) m[j][k] += rate * (delta[j] * x[k]);
}

static void forward(const double *i) {
    activate(v, n_hidden, i, n_i, h); /* the single-layer net has no hidden units */
    activate(w, n_out, two ? h : i, n_x, o);
}

static void learn(const double *i, const double *target) {
    double odelta[MOST], hdelta[MOST];
    forward(i);
    for (int j = 0; j < n_out; j++) odelta[j] = ((target[j] - o[j]) * o[j]) * (1 - o[j]);
    for (int k = 0; k < n_hidden; k++) {
        double sum = 0;
        for (int j = 0; j < n_out; j++) sum += w[j][k] * odelta[j];
        hdelta[k] = (h[k] * (1 - h[k])) * sum;
    }
    adjust(w, n_out, two ? h : i, n_x, odelta);
    adjust(v, n_hidden, i, n_i, hdelta);
}

static void read_examples(void) {
    count = number();
    for (int n = 0; n < count; n++) {
        in[n][0] = 0.5; /* the bias, which the single-layer net overwrites */
        for (int k = two; k < n_i; k++) in[n][k] = number();
        for (int j = 0; j < n_out; j++) c[n][j] = number();
    }
}

int main(void) {
    char word[16];
    while (scanf("%15s", word) == 1) {
        if (!strcmp(word, "single") || !strcmp(word, "two")) {
            two = !strcmp(word, "two");
            n_in = number(), n_hidden = two ? number() : 0, n_out = number();
            rate = number(), epochs = number();
            n_i = n_in + two, n_x = two ? n_hidden : n_in;
            for (int j = 0; j < n_out; j++) for (int k = 0; k < n_x; k++) w[j][k] = 1;
        } else if (!strcmp(word, "set-weights")) {
            for (int j = 0; j < n_hidden; j++) for (int k = 0; k < n_i; k++) v[j][k] = number();
            for (int j = 0; j < n_out; j++) for (int k = 0; k < n_x; k++) w[j][k] = number();
        } else if (!strcmp(word, "weights")) {
            printf("=");
            for (int j = 0; j < n_hidden; j++) for (int k = 0; k < n_i; k++) printf(" %.17g", v[j][k]);
            for (int j = 0; j < n_out; j++) for (int k = 0; k < n_x; k++) printf(" %.17g", w[j][k]);
            printf("\n");
        } else if (!strcmp(word, "train")) {
            read_examples();
            for (int epoch = 0; epoch < epochs; epoch++)
                for (int n = 0; n < count; n++) learn(in[n], c[n]);
        } else if (!strcmp(word, "test")) {
            double total = 0;
            read_examples();
            printf("=");
            for (int n = 0; n < count; n++) {
                double squares = 0;
                forward(in[n]);
                for (int j = 0; j < n_out; j++) {
                    printf(" %.17g", o[j]);
                    squares += (c[n][j] - o[j]) * (c[n][j] - o[j]);
                }
                total += squares;
            }
            printf(" %.17g\n", total / count);
        }
    }
    return 0;
}
