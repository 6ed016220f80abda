;; Terms that cancel, so that a sum in any other order gives another answer.
(define N (create-neural-net 4 1))
(N 'test '((#(1.0 1e16 -1e16 0.5) #(0.6))
           (#(1e16 -1e16 0.75 0.5) #(0.6))))
