;; The same for the sum that goes back through W, in hdelta.
(define N (create-two-layer-net 1 2 4 #:shuffle #f))
(N 'set-weights '(((0.0 0.0) (0.0 0.0)) ((1.0 -1.0) (1e16 -1e16) (-1e16 1e16) (0.5 -0.5))))
(N 'trace '((#(0.5) #(1.0 1.0 1.0 1.0))))
