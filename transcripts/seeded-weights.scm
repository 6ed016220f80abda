;; Starting weights alone: their order and bounds, a seed of 0, and a seed that needs all 64 bits.
(define data
  '((#(0.7 -0.3) #(0.2 0.9))
    (#(-1.3 0.6) #(0.8 0.3))
    (#(0.4 1.1) #(0.6 0.5))))
(define N (create-two-layer-net 2 3 2 #:initial-bounds 0.7 #:seed 0 #:shuffle #f #:epochs 3))
(displayln (N 'weights))
(N 'train data)
(N 'test data)
(define N (create-two-layer-net 2 2 2 #:seed 18446744073709551557 #:initial-bounds 5))
(displayln (N 'weights))
(N 'test data)
