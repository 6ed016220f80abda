;; The two-layer net has no exact numbers, whatever it is given.
(define N (create-two-layer-net 2 2 1 #:learning-rate 1/2 #:epochs 1 #:shuffle #f))
(N 'set-weights '(((0 1 -1) (2 0 1/3)) ((0 0))))
(define train-data
  '((#(1 1) #(1/2))
    (#(0 0) #(1))))
(displayln (N 'weights))
(N 'test train-data)
(N 'trace train-data)
