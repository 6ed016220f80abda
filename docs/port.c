/* Both nets in C, for `neuralobj test --run`. Build: cc -ffp-contract=off port.c -o port -lm */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { WIDEST = 32, LONGEST = 1000 }; /* units in a layer; examples */

typedef struct {
    int units, width;
    double w[WIDEST][WIDEST], sum[WIDEST], out[WIDEST], delta[WIDEST];
} Layer;

static struct Net {
    int two, n_in, epochs, shuffles;
    double rate;
    uint64_t state;
    Layer hidden, output; /* the single-layer net has no hidden units */
} net;

static int count;
static double in[LONGEST][WIDEST], c[LONGEST][WIDEST];

static double number(void) { double x = 0; return scanf("%lf", &x) == 1 ? x : 0; }

static double uniform(void) {
    uint64_t z = net.state += 0x9E3779B97F4A7C15;
    z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9;
    z = (z ^ (z >> 27)) * 0x94D049BB133111EB;
    return ((z ^ (z >> 31)) >> 11) * 0x1p-53;
}

/* The algorithm */

static void activate(Layer *layer, const double *x) {
    for (int j = 0; j < layer->units; j++) {
        double sum = 0;
        for (int k = 0; k < layer->width; k++) sum += layer->w[j][k] * x[k];
        layer->sum[j] = sum;
        layer->out[j] = 1 / (1 + exp(-sum));
    }
}

static void adjust(Layer *layer, const double *x) {
    for (int j = 0; j < layer->units; j++)
        for (int k = 0; k < layer->width; k++) layer->w[j][k] += net.rate * (layer->delta[j] * x[k]);
}

static void forward(const double *i) {
    activate(&net.hidden, i);
    activate(&net.output, net.two ? net.hidden.out : i);
}

static void learn(const double *i, const double *target) {
    double *h = net.hidden.out, *hdelta = net.hidden.delta;
    double *o = net.output.out, *odelta = net.output.delta;
    forward(i);
    for (int j = 0; j < net.output.units; j++) odelta[j] = ((target[j] - o[j]) * o[j]) * (1 - o[j]);
    for (int k = 0; k < net.hidden.units; k++) {
        double sum = 0;
        for (int j = 0; j < net.output.units; j++) sum += net.output.w[j][k] * odelta[j];
        hdelta[k] = (h[k] * (1 - h[k])) * sum;
    }
    adjust(&net.output, net.two ? h : i);
    adjust(&net.hidden, i);
}

static void order_examples(int *order) {
    for (int n = 0; n < count; n++) order[n] = n;
    for (int k = count - 1; net.shuffles && k >= 1; k--) {
        int j = uniform() * (k + 1), held = order[k];
        order[k] = order[j], order[j] = held;
    }
}

/* The protocol */

static void print(const double *x, int length) {
    for (int k = 0; k < length; k++) printf(" %.17g", x[k]);
}

static void print_weights(const Layer *layer) {
    for (int j = 0; j < layer->units; j++) print(layer->w[j], layer->width);
}

static void fill(Layer *layer, double (*next)(void)) {
    for (int j = 0; j < layer->units; j++)
        for (int k = 0; k < layer->width; k++) layer->w[j][k] = next();
}

static double bounds;
static double one(void) { return 1; }
static double drawn(void) { return uniform() * (2 * bounds) - bounds; }

static void make_net(int two, int seeded) {
    int n_in = number(), n_hidden = two ? number() : 0, n_out = number();
    net.two = two, net.n_in = n_in, net.shuffles = 0;
    net.hidden.units = n_hidden, net.hidden.width = 1 + n_in;
    net.output.units = n_out, net.output.width = two ? n_hidden : n_in;
    net.rate = number(), net.epochs = number();
    fill(&net.output, one);
    if (!seeded) return;
    bounds = number();
    if (scanf("%" SCNu64 "%d", &net.state, &net.shuffles) != 2) return; /* a double loses bits */
    fill(&net.hidden, drawn), fill(&net.output, drawn);
}

static void read_examples(void) {
    count = number();
    for (int n = 0; n < count; n++) {
        in[n][0] = 0.5; /* the bias, which the single-layer net overwrites */
        for (int k = 0; k < net.n_in; k++) in[n][net.two + k] = number();
        for (int j = 0; j < net.output.units; j++) c[n][j] = number();
    }
}

static void train(void) {
    int order[LONGEST];
    for (int epoch = 0; epoch < net.epochs; epoch++) {
        order_examples(order);
        for (int n = 0; n < count; n++) learn(in[order[n]], c[order[n]]);
    }
}

static void test(void) {
    double total = 0, *o = net.output.out;
    printf("=");
    for (int n = 0; n < count; n++) {
        double squares = 0;
        forward(in[n]);
        print(o, net.output.units);
        for (int j = 0; j < net.output.units; j++) squares += (c[n][j] - o[j]) * (c[n][j] - o[j]);
        total += squares;
    }
    printf(" %.17g\n", total / count);
}

static void trace(void) {
    struct Net before = net;
    Layer *hidden = &net.hidden, *output = &net.output;
    int order[LONGEST];
    order_examples(order);
    for (int n = 0; n < count; n++) {
        learn(in[order[n]], c[order[n]]);
        printf("= %d", order[n] + 1);
        print(hidden->sum, hidden->units), print(hidden->out, hidden->units);
        print(output->sum, output->units), print(output->out, output->units);
        print(output->delta, output->units), print(hidden->delta, hidden->units);
        print_weights(output), print_weights(hidden), printf("\n");
    }
    net = before;
}

int main(void) {
    char word[16];
    while (scanf("%15s", word) == 1) {
        if (!strcmp(word, "single")) make_net(0, 0);
        if (!strcmp(word, "two")) make_net(1, 0);
        if (!strcmp(word, "seeded")) make_net(1, 1);
        if (!strcmp(word, "set-weights")) fill(&net.hidden, number), fill(&net.output, number);
        if (!strcmp(word, "train")) read_examples(), train();
        if (!strcmp(word, "test")) read_examples(), test();
        if (!strcmp(word, "trace")) read_examples(), trace();
        if (!strcmp(word, "weights"))
            printf("="), print_weights(&net.hidden), print_weights(&net.output), printf("\n");
    }
    return 0;
}
