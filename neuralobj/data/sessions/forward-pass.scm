;; No training: the sigmoid, weights that start at 1, and the error.
(define N (create-neural-net 2 2))
(define test-data
  '((#(0.5 0.25) #(0.9 0.1))
    (#(-1.5 0.75) #(0.2 0.6))
    (#(2.0 1.25) #(0.3 0.8))))
(N 'test test-data)
