;;; A solution of the Lisp assignment, with two mistakes for `neuralobj grade` to find.

(defparameter *a-good-minimum-error* 1.0e-9)

(defun column (numbers) (mapcar #'list numbers))
(defun entries (column) (mapcar #'first column))
(defun dot (a b) (reduce #'+ (mapcar #'* a b)))
(defun mean (numbers) (/ (reduce #'+ numbers) (length numbers)))
(defun shuffle (items) (mapcar #'cdr (sort (mapcar (lambda (x) (cons (random 1.0) x)) items) #'< :key #'car)))
(defun convert-data (data) (loop for (x c) in data collect (list (column (cons 0.5 x)) (column c))))
(defun random-matrix (rows columns bound)
  (loop repeat rows collect (loop repeat columns collect (- (random (* 2.0 bound)) bound))))

(defun sigmoid (u) (/ 1 (+ 1 (exp (- u)))))

(defun net-error (output correct-output)
  (let ((misses (mapcar #'- (entries correct-output) (entries output))))
    (* 0.5 (dot misses misses))))

(defun activate (matrix x) (mapcar (lambda (row) (sigmoid (dot row x))) matrix))

(defun forward-propagate (datum v w)
  (column (activate w (activate v (entries (first datum))))))

(defun adjust (matrix alpha deltas x)
  (mapcar (lambda (row delta) (mapcar (lambda (weight xk) (+ weight (* alpha delta xk))) row x))
          matrix deltas))

(defun back-propagate (datum alpha v w)
  (let* ((i (entries (first datum)))
         (h (activate v i))
         (o (entries (forward-propagate datum v w)))
         (odelta (mapcar (lambda (c o) (* (- c o) o (- 1 o))) (entries (second datum)) o))
         (hdelta (mapcar (lambda (h back) (* h (- 1 h) (dot back odelta))) h (apply #'mapcar #'list w))))
    (list (adjust v alpha hdelta i) (adjust w alpha odelta h))))

(defun errors (data net)
  (mapcar (lambda (datum) (net-error (apply #'forward-propagate datum net) (second datum))) data))

(defun net-build (data num-hidden-units alpha initial-bounds max-iterations modulo &optional print-all)
  (setf net (list (random-matrix num-hidden-units (length (first (first data))) initial-bounds)
                  (random-matrix (length (second (first data))) num-hidden-units initial-bounds)))
  (loop for iteration from 1 to max-iterations do
    (shuffle data) (dolist (datum data)
      (setf net (apply #'back-propagate datum alpha net)))
    (when (zerop (mod iteration modulo))
      (let ((errors (errors data net)))
        (when print-all (print errors))
        (format t "~%worst ~A, mean ~A" (reduce #'max errors) (mean errors))
        (when (< (reduce #'max errors) *a-good-minimum-error*) (return)))))
  net)

(defun held-out-errors (train test hidden alpha bounds iterations)
  (errors (convert-data test) (net-build (convert-data train) hidden alpha bounds iterations iterations)))

(defun simple-generalization (data num-hidden-units alpha initial-bounds max-iterations)
  (let ((half (floor (length data) 2)))
    (mean (held-out-errors (subseq data 0 half) (subseq data half)
                           num-hidden-units alpha initial-bounds max-iterations))))

(defun k-fold-validation (data k num-hidden-units alpha initial-bounds max-iterations)
  (mean (loop for fold below k
              for start = 0
              for end = (+ start (floor (+ (length data) fold) k))
              append (held-out-errors (append (subseq data 0 start) (subseq data end))
                                      (subseq data start end)
                                      num-hidden-units alpha initial-bounds max-iterations))))
