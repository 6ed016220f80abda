;;; Loads the files named on the command line, then calls their functions on request.
;;; It only calls and reports. solution.py describes the protocol.

(defpackage :neuralobj-driver (:use :common-lisp))
(in-package :neuralobj-driver)

(defvar *requests* sb-sys:*stdin*)
(defvar *reports* sb-sys:*stdout*)
(defvar *printed* sb-sys:*stderr*)
(defvar *folder* (second sb-ext:*posix-argv*))
(defvar *stubs* '() "Names whose definition has no body.")
(defvar *troubles* '() "Why definitions could not be loaded.")
(defvar *net* nil "The function that a call last returned.")
(defvar *loading* t)

(defun json (x)
  (typecase x
    ((and real (not integer))
     (if (and (floatp x) (or (sb-ext:float-infinity-p x) (sb-ext:float-nan-p x)))
         "NaN"
         (substitute #\e #\d (format nil "~,17,,,,,'dE" (coerce x 'double-float)))))
    (integer (format nil "~D" x))
    (null "null")
    (string (format nil "\"~{\\u~4,'0X~}\"" (map 'list (lambda (c) (min #xFFFD (char-code c))) x)))
    ((satisfies proper-list-p) (format nil "[~{~A~^,~}]" (mapcar #'json x)))
    (t (json (let ((*print-length* 10) (*print-level* 4)) (prin1-to-string x))))))

(defun proper-list-p (x) (and (listp x) (ignore-errors (list-length x))))

(defun report (&rest items)
  (finish-output *printed*)
  (format *reports* "~%neuralobj ~A~%" (json items))
  (finish-output *reports*))

(defun explain (condition)
  (or (ignore-errors (princ-to-string condition)) (princ-to-string (type-of condition))))

(defun own-symbols (name)
  (remove-if (lambda (s) (or (keywordp s) (sb-ext:package-locked-p (symbol-package s))))
             (find-all-symbols (string-upcase name))))

(defun find-function (name) (find-if #'fboundp (own-symbols name)))

(defun refuse-while-loading (symbol)
  "A test call at the top level could run for minutes."
  (when (and symbol (not (sb-int:encapsulated-p symbol 'guard)))
    (sb-int:encapsulate symbol 'guard
                        (lambda (f &rest arguments)
                          (if *loading* (error "not while loading") (apply f arguments))))))

(defun evaluate (form)
  (let* ((head (and (consp form) (first form)))
         (beside (and (eq head 'load) (stringp (second form))
                      (probe-file (merge-pathnames (merge-pathnames (second form) "x.lisp") *folder*)))))
    (when (eq head 'defun)
      (setf *stubs* (remove (second form) *stubs*))
      (when (every (lambda (x) (or (typep x '(or string null)) (and (consp x) (eq (first x) 'declare))))
                   (cdddr form))
        (push (second form) *stubs*)))
    (handler-case (cond (beside (load-forms beside))
                        ((member head '(defun defmacro require)) (eval form))
                        (t (sb-ext:with-timeout 1 (eval form))))
      (serious-condition (c) (when (eq head 'defun) (push (explain c) *troubles*))))
    (dolist (name '("net-build" "simple-generalization" "k-fold-validation"))
      (refuse-while-loading (find-function name)))))

(defun skip-open-form (in start)
  "Name the form at START, which is never closed, and go on at the next definition."
  (file-position in start)
  (flet ((next-line-starting (text indent)
           (loop for place = (file-position in)
                 for line = (read-line in nil)
                 while line
                 when (eql 0 (search text (string-left-trim indent line) :test #'char-equal))
                   return (values line place))))
    (let ((line (next-line-starting "(" '(#\Space #\Tab))))
      (push (format nil "a bracket or quote is never closed~@[ in ~A~]" line) *troubles*))
    (let ((place (nth-value 1 (next-line-starting "(def" ""))))
      (when place (file-position in place))
      nil)))

(defun load-forms (file)
  "One form at a time, so that a bad one costs nothing else."
  (with-open-file (in file :external-format '(:utf-8 :replacement #\?))
    (loop for start = (file-position in)
          for form = (handler-case (read in nil in)
                       (end-of-file () (skip-open-form in start))
                       (error (c)
                         (push (explain c) *troubles*)
                         (file-position in start)
                         (let ((*read-suppress* t))
                           (handler-case (read in nil in)
                             (end-of-file () (skip-open-form in start))
                             (error () nil)))))
          until (eq form in)
          do (evaluate form))))

(defun arity (name)
  "The fewest and the most arguments, or nil if there is no real definition."
  (let ((symbol (find-function name)))
    (when (and symbol (not (member symbol *stubs*)))
      (let* ((parameters (sb-kernel:%fun-lambda-list (fdefinition symbol)))
             (fewest (or (position-if (lambda (p) (member p lambda-list-keywords)) parameters)
                         (length parameters))))
        (list fewest (if (= fewest (length parameters)) fewest 99))))))

(defun call (name stand-ins arguments)
  (let* ((symbols (mapcan #'own-symbols stand-ins))
         (originals (mapcar (lambda (s) (and (fboundp s) (fdefinition s))) symbols)))
    (dolist (symbol symbols)
      (let ((its-name (string-downcase symbol)))
        (setf (fdefinition symbol)
              (lambda (&rest arguments) (report "stand-in" its-name arguments) (read *requests*)))))
    (handler-case
        (let ((value (apply (if (string= name "net") *net* (find-function name)) arguments)))
          (when (functionp value) (setf *net* value))
          (report "value" value))
      (serious-condition (c) (report "error" (explain c))))
    (mapc (lambda (s f) (if f (setf (fdefinition s) f) (fmakunbound s))) symbols originals)))

(defun main ()
  (let* ((*standard-input* (make-concatenated-stream))
         (*standard-output* *printed*)
         (*trace-output* *printed*)
         (*error-output* (make-broadcast-stream))
         (*terminal-io* (make-two-way-stream *standard-input* *printed*))
         (*package* (find-package :common-lisp-user)))
    (mapc #'refuse-while-loading '(sb-ext:exit sb-ext:quit))
    (let ((*standard-output* (make-broadcast-stream)))
      (mapc #'load-forms (mapcar #'sb-ext:parse-native-namestring (cddr sb-ext:*posix-argv*))))
    (setf *loading* nil)
    (report "value" (list (mapcar #'arity (read *requests*)) (reverse *troubles*)))
    (loop for request = (read *requests* nil) while request do (apply #'call request))))

(main)
