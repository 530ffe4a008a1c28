(function_declaration name: (_) @name) @definition.function
(assignment_statement
  (variable_list . name: [(identifier) (dot_index_expression)] @name)
  (expression_list . value: (function_definition))) @definition.function
(field name: (identifier) @name value: (function_definition)) @definition.method
(function_call
  name: (identifier) @_runner
  arguments: (arguments . (string) @name (function_definition))
  (#any-of? @_runner "describe" "context")) @definition.suite
(function_call
  name: (identifier) @_runner
  arguments: (arguments . (string) @name (function_definition))
  (#any-of? @_runner "it" "test")) @definition.test
(assignment_statement
  (variable_list . name: (identifier) @name)
  (expression_list . value: (function_call name: (identifier) @_called))
  (#eq? @_called "require")) @ignored
(chunk (variable_declaration (assignment_statement (variable_list name: (identifier) @name)) @definition.variable))
(comment) @comment
