;; Weights that are set, row by row: before training and after it, and with other data to follow.
(define N (create-neural-net 3 2 #:epochs 3 #:learning-rate 2.5))
(define some
  '((#(0.7 -0.3 1.1) #(0.2 0.9))
    (#(-1.3 0.6 0.4) #(0.8 0.3))))
(define others
  '((#(0.2 1.7 -0.9) #(0.6 0.1))
    (#(0.2 1.7 -0.9) #(0.6 0.1))
    (#(-0.4 -0.8 0.3) #(0.1 0.7))))
(N 'set-weights '((0.3 -1.2 0.8) (-0.6 0.1 1.4)))
(N 'test some)
(N 'train some)
(N 'test others)
(N 'set-weights '((21.5 -3.1 -2.4) (-0.7 0.9 0.2)))
(N 'test others)
(N 'train others)
(N 'test some)
(displayln (N 'weights))
