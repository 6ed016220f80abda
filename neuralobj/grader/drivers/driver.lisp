;;; Loads a solution, then calls its functions on request.
;;; It only calls and reports. solution.py describes the protocol.

(defpackage :neuralobj-driver (:use :common-lisp))
(in-package :neuralobj-driver)

(defvar *stubs* '() "Names whose definition has no body.")
(defvar *nets* '() "What create-neural-net has returned, the latest first.")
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
    (t (json (brief x)))))

(defun proper-list-p (x) (and (listp x) (ignore-errors (list-length x))))
(defun brief (x) (write-to-string x :length 6 :level 3 :case :downcase :pretty t :readably nil))

(defun ask (&rest items)
  "Report, and read the reply. Its floats are of the solution's own default kind."
  (finish-output sb-sys:*stderr*)
  (format sb-sys:*stdout* "~Cneuralobj ~A~%" (code-char 30) (json items))
  (finish-output sb-sys:*stdout*)
  (let ((floats *read-default-float-format*))
    (with-standard-io-syntax
      (let ((*read-default-float-format* floats)) (read sb-sys:*stdin*)))))

(defun explain (condition)
  (or (ignore-errors (princ-to-string condition)) (princ-to-string (type-of condition))))

(defmacro with-own-streams (&body body)
  "The solution may keep, close or replace these, and our own stay as they are."
  `(let* ((*standard-input* (make-concatenated-stream))
          (*standard-output* (make-synonym-stream 'sb-sys:*stderr*))
          (*error-output* *standard-output*)
          (*trace-output* *standard-output*)
          (*terminal-io* (make-two-way-stream *standard-input* *standard-output*)))
     ,@body))

(defun own-symbols (name)
  (remove-if (lambda (s) (or (keywordp s) (sb-ext:package-locked-p (symbol-package s))))
             (find-all-symbols (string-upcase name))))

(defun find-function (name) (find-if #'fboundp (set-difference (own-symbols name) *stubs*)))

(defun wrap (symbol wrapper)
  (when (and symbol (not (sb-int:encapsulated-p symbol 'wrapper)))
    (sb-int:encapsulate symbol 'wrapper wrapper)))

(defun refuse-while-loading (f &rest arguments)
  (if *loading* (throw 'form "test runs are skipped") (apply f arguments)))

(defun evaluate (form)
  "Why it failed, or nil."
  (when (and (proper-list-p form) (eq (first form) 'defun))
    (setf *stubs* (remove (second form) *stubs*))
    (when (every (lambda (x) (typep x '(or string null (cons (eql declare))))) (cdddr form))
      (push (second form) *stubs*)))
  (dolist (name '("net-build" "simple-generalization" "k-fold-validation"))
    (wrap (find-function name) #'refuse-while-loading))
  (catch 'form
    (handler-case (with-own-streams (eval form) nil)
      (serious-condition (c) (explain c)))))

(defun skip-to-form (in)
  "Past comments and spare closing brackets. Gives the place, or nil at the end."
  (loop for c = (peek-char t in nil) for place = (file-position in)
        do (case (and c (read-char in))
             (#\; (read-line in nil))
             (#\))
             (t (if (and (eql c #\#) (eql (read-char in nil) #\|))
                    (ignore-errors (funcall (get-dispatch-macro-character #\# #\|) in #\| nil))
                    (return (and c (file-position in place) place)))))))

(defun skip-unreadable (in text start why)
  "Name the form at START, and go on after it, or else at the next definition."
  (ask "form" start (subseq text start (position #\Newline text :start start)))
  (ask "done" why)
  (file-position in start)
  (unless (ignore-errors (let ((*read-suppress* t)) (read in) t))
    (file-position in (or (search (format nil "~%(def") text :start2 start :test #'char-equal)
                          (length text)))))

(defun load-forms (text)
  "One form at a time, so that a bad one costs nothing else."
  (let* ((in (make-string-input-stream text))
         (*load-truename* (merge-pathnames "solution.lisp"))
         (*load-pathname* *load-truename*))
    (loop for start = (skip-to-form in) while start finally (return t)
          do (multiple-value-bind (form why)
                 (handler-case (read in nil)
                   (end-of-file () (values nil "a bracket or quote is never closed"))
                   (error (c) (values nil (explain c))))
               (cond (why (skip-unreadable in text start why))
                     ((ask "form" start (brief form)) (ask "done" (evaluate form))))))))

(defun load-beside (load file &rest options)
  (let ((text (and (typep file '(or string pathname))
                   (ask "source" (if (stringp file) file (file-namestring file)))))
        (*package* *package*)
        (*readtable* *readtable*))
    (if text (load-forms text) (apply load file options))))

(defun arity (name)
  "The fewest and the most arguments, or nil if there is no real definition."
  (let ((symbol (find-function name)))
    (when symbol
      (let* ((known (sb-kernel:%fun-lambda-list (fdefinition symbol))) ; :unknown under (debug 0)
             (parameters (if (listp known) known '(&rest any)))
             (fewest (or (position-if (lambda (p) (member p lambda-list-keywords)) parameters)
                         (length parameters))))
        (list fewest (if (= fewest (length parameters)) fewest 99))))))

(defun call (name stand-ins arguments)
  "What to report."
  (let* ((symbols (mapcan #'own-symbols stand-ins))
         (originals (mapcar (lambda (s) (and (fboundp s) (fdefinition s))) symbols)))
    (dolist (symbol symbols)
      (let ((its-name (string-downcase symbol)))
        (setf (fdefinition symbol) (lambda (&rest arguments) (ask "stand-in" its-name arguments)))))
    (prog1 (handler-case
               (let* ((f (if (numberp name) (nth name *nets*) (find-function name)))
                      (value (with-own-streams (apply f arguments))))
                 (when (equal name "create-neural-net") (push value *nets*))
                 (list "value" value))
             (serious-condition (c) (list "error" (explain c))))
      (mapc (lambda (s f) (if f (setf (fdefinition s) f) (fmakunbound s))) symbols originals))))

(defun main ()
  (wrap 'load #'load-beside)
  (wrap 'compile-file (lambda (f file &rest options) (declare (ignore f options)) file))
  (destructuring-bind (names files) (read sb-sys:*stdin*)
    (let ((*package* (find-package :common-lisp-user)))
      (dolist (file files) (load-forms (ask "source" file)))
      (setf *loading* nil)
      (loop for report = (list "value" (mapcar #'arity names)) then (apply #'call request)
            for request = (apply #'ask report)))))

(handler-case (main) (error (c) (ask "broken" (explain c))))
