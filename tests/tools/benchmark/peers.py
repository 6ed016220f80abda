"""The peers. Each function sets up the work and returns a function that does it."""

import ctypes
import ctypes.util
import importlib.util
import random
import shutil
import subprocess
import tempfile
import warnings
from pathlib import Path

FANN_TRAIN_INCREMENTAL = 0
FANN_SIGMOID = 3  # 1 / (1 + exp(-2 * steepness * u)), so a steepness of 0.5 is the plain sigmoid
FANN_ERRORFUNC_LINEAR = 0

PRESENT = {
    "FANN": ctypes.util.find_library("doublefann"),
    "C": shutil.which("cc"),
    "scikit-learn": importlib.util.find_spec("sklearn"),
    "JAX": importlib.util.find_spec("jax"),
    "Racket": shutil.which("racket") and shutil.which("raco"),
}


def fann(examples, hidden, epochs, rate, bounds):
    """Its epoch loop runs in C, and it does not shuffle."""
    library = ctypes.CDLL(PRESENT["FANN"])
    library.fann_create_standard_array.restype = ctypes.c_void_p
    library.fann_create_train.restype = ctypes.c_void_p
    n_in, n_out = map(len, examples[0])
    sizes = (ctypes.c_uint * 3)(n_in, hidden, n_out)
    net = ctypes.c_void_p(library.fann_create_standard_array(3, sizes))
    library.fann_set_training_algorithm(net, FANN_TRAIN_INCREMENTAL)
    library.fann_set_train_error_function(net, FANN_ERRORFUNC_LINEAR)
    library.fann_set_learning_rate(net, ctypes.c_float(rate))
    for layer in ("hidden", "output"):
        getattr(library, f"fann_set_activation_function_{layer}")(net, FANN_SIGMOID)
        getattr(library, f"fann_set_activation_steepness_{layer}")(net, ctypes.c_double(0.5))

    class TrainData(ctypes.Structure):  # struct fann_train_data, from fann_train.h
        _fields_ = (
            ("errno_f", ctypes.c_int),
            ("error_log", ctypes.c_void_p),
            ("errstr", ctypes.c_char_p),
            ("sizes", ctypes.c_uint * 3),
            ("input", ctypes.POINTER(ctypes.POINTER(ctypes.c_double))),
            ("output", ctypes.POINTER(ctypes.POINTER(ctypes.c_double))),
        )

    data = ctypes.c_void_p(library.fann_create_train(len(examples), n_in, n_out))
    table = TrainData.from_address(data.value)
    assert list(table.sizes) == [len(examples), n_in, n_out]
    for n, example in enumerate(examples):
        for row, numbers in zip((table.input[n], table.output[n]), example):
            for k, number in enumerate(numbers):
                row[k] = number

    def work():
        library.fann_randomize_weights(net, ctypes.c_double(-bounds), ctypes.c_double(bounds))
        library.fann_train_on_data(net, data, epochs, 0, ctypes.c_float(-1))  # -1: never stop early

    return work


def plain_c(examples, hidden, epochs, rate, bounds):
    """peer.c, optimised for this processor. It does not shuffle."""
    with tempfile.TemporaryDirectory() as folder:
        source, built = Path(__file__).with_name("peer.c"), Path(folder, "peer.so")
        options = ["-O3", "-march=native", "-shared", "-fPIC"]
        subprocess.run(["cc", *options, source, "-o", built, "-lm"], check=True)
        library = ctypes.CDLL(str(built))

    def doubles(numbers):
        return (ctypes.c_double * len(numbers))(*numbers)

    n_in, n_out, rng = 1 + len(examples[0][0]), len(examples[0][1]), random.Random(0)
    v, w = (
        doubles([rng.uniform(-bounds, bounds) for _ in range(hidden * n)]) for n in (n_in, n_out)
    )
    inputs = doubles([x for i, _ in examples for x in (0.5, *i)])
    targets = doubles([x for _, c in examples for x in c])
    sizes = len(examples), n_in, hidden, n_out, epochs
    return lambda: library.train(v, w, inputs, targets, *sizes, ctypes.c_double(rate))


def sklearn(examples, hidden, epochs, rate, bounds):
    """It chooses its own starting weights, and its output unit is linear."""
    import numpy as np
    from sklearn.neural_network import MLPRegressor

    x, y = (np.array(part) for part in zip(*examples))
    model = MLPRegressor(
        hidden_layer_sizes=(hidden,), activation="logistic", solver="sgd", batch_size=1, alpha=0,
        learning_rate_init=rate / 100, momentum=0, max_iter=epochs, n_iter_no_change=epochs,
    )  # fmt: skip

    def work():
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            model.fit(x, y.squeeze())

    return work


def jax_scan(examples, hidden, epochs, rate, bounds, nets=None):
    """The assignment's equations under lax.scan, without shuffling; under vmap for many nets."""
    import jax
    import jax.numpy as jnp
    import numpy as np

    jax.config.update("jax_enable_x64", True)
    inputs = jnp.array([[0.5, *x] for x, _ in examples])
    targets = jnp.array([list(c) for _, c in examples])

    def update(weights, example):
        (v, w), (i, c) = weights, example
        h = jax.nn.sigmoid(v @ i)
        o = jax.nn.sigmoid(w @ h)
        odelta = (c - o) * o * (1 - o)
        hdelta = h * (1 - h) * (w.T @ odelta)
        return (v + rate * jnp.outer(hdelta, i), w + rate * jnp.outer(odelta, h)), None

    def train(weights):
        def epoch(weights, _):
            return jax.lax.scan(update, weights, (inputs, targets))

        return jax.lax.scan(epoch, weights, length=epochs)[0]

    random, batch = np.random.default_rng(0), (nets,) if nets else ()
    shapes = (hidden, inputs.shape[1]), (targets.shape[1], hidden)
    start = tuple(jnp.array(random.uniform(-bounds, bounds, batch + shape)) for shape in shapes)
    compiled = jax.jit(jax.vmap(train) if nets else train)
    return lambda: jax.block_until_ready(compiled(start))


def sklearn_score(table, runs, kind):
    """The default MLP's or forest's accuracy or RMSE, with inputs and numbers standardised."""
    import numpy as np
    from sklearn.compose import TransformedTargetRegressor
    from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
    from sklearn.impute import SimpleImputer
    from sklearn.model_selection import cross_val_predict
    from sklearn.neural_network import MLPClassifier, MLPRegressor
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    x, y = np.array([inputs for inputs, _ in table], float), np.array(table.targets[0].values)
    classes, scores = table.targets[0].labels, []
    regressor, classifier = {
        "MLP": (MLPRegressor, MLPClassifier),
        "forest": (RandomForestRegressor, RandomForestClassifier),
    }[kind]
    for seed, folds in enumerate(runs):
        numbers = TransformedTargetRegressor(
            regressor(random_state=seed), transformer=StandardScaler()
        )
        model = make_pipeline(
            SimpleImputer(),
            StandardScaler(),
            classifier(random_state=seed) if classes else numbers,
        )
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            found = cross_val_predict(
                model, x, y, cv=[tuple(map(np.array, fold)) for fold in folds]
            )
        scores.append(np.mean(found == y) if classes else np.sqrt(np.mean((found - y) ** 2)))
    return np.mean(scores)
