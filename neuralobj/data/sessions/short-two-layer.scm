;; Short and unconverged, so that each known mistake in a two-layer port changes its numbers.
(define N (create-two-layer-net 3 2 3 #:learning-rate 0.3 #:epochs 10 #:shuffle #f))
(N 'set-weights '(((0.5 -1.0 0.75 1.25) (-0.75 1.5 -0.25 0.5))
                  ((1.5 -1.25) (-0.5 2.0) (-1.75 0.25))))
(define train-data
  '((#(0.5 -1.25 0.25) #(0.9 0.1 0.3))
    (#(-0.75 0.5 1.5) #(0.1 0.8 0.6))
    (#(1.25 0.75 -0.5) #(0.2 0.3 0.9))
    (#(-1.5 -0.25 0.75) #(0.7 0.9 0.1))
    (#(0.25 1.0 -1.75) #(0.4 0.1 0.8))))
(N 'test train-data)
(N 'train train-data)
(N 'test train-data)
