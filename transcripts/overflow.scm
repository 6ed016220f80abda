;; Sigmoids near the end of the doubles; then infinite weights and sums, and a NaN, which spreads.
(define N (create-neural-net 2 1 #:learning-rate 1e300 #:epochs 1))
(N 'test '((#(-20.0 -20.0) #(0.0))
           (#(18.0 18.0) #(1.0))
           (#(-350.0 -350.0) #(0.0))
           (#(-360.0 -360.0) #(0.1))))
(define train-data
  '((#(1e300 -1e300) #(0.9))
    (#(0.5 -1e-7) #(0.1))
    (#(-0.5 1e-7) #(0.1))
    (#(0.5 0.0) #(0.9))))
(N 'trace train-data)
(N 'train train-data)
(N 'test train-data)
