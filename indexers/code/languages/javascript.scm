; Shared with TypeScript, so only nodes that both grammars have.
(function_declaration name: (_) @name) @definition.function
(generator_function_declaration name: (_) @name) @definition.function
(class_declaration name: (_) @name) @definition.class
(method_definition name: (_) @name) @definition.method

; A function or class takes the name that it is given.
(variable_declarator
  name: (identifier) @name
  value: [(arrow_function body: (_) @body) (function_expression body: (_) @body) (generator_function body: (_) @body)]) @definition.function
(variable_declarator name: (identifier) @name value: (class body: (_) @body)) @definition.class
(pair
  key: [(property_identifier) @name (string (string_fragment) @name)]
  value: [(arrow_function body: (_) @body) (function_expression body: (_) @body)]) @definition.method

; `res.set = res.header = function` defines both.
(assignment_expression
  left: (_) @name
  right: (assignment_expression right: (function_expression body: (_) @body))
  (#not-match? @name "^(?:module\\.)?exports$")) @definition.function
(assignment_expression
  right: (assignment_expression left: (_) @name right: (function_expression body: (_) @body))
  (#not-match? @name "^(?:module\\.)?exports$")) @definition.function
(assignment_expression
  left: (_) @_target
  right: (function_expression name: (_) @name body: (_) @body)
  (#any-of? @_target "exports" "module.exports")) @definition.function
(assignment_expression
  left: (_) @name
  right: [(arrow_function body: (_) @body) (function_expression . (formal_parameters) body: (_) @body)]
  (#eq? @name "module.exports")) @definition.function
(assignment_expression
  left: [(identifier) (member_expression)] @name
  right: [(arrow_function body: (_) @body) (function_expression body: (_) @body) (generator_function body: (_) @body)]
  (#not-match? @name "^(?:module\\.)?exports$")) @definition.function
(assignment_expression right: (class name: (_) @name body: (_) @body)) @definition.class
(export_statement
  "default" @name
  value: [(arrow_function body: (_) @body) (function_expression body: (_) @body)]) @definition.function
(export_statement "default" @name value: (class body: (_) @body)) @definition.class
(return_statement (function_expression name: (_) @name) @definition.function)
(arguments (function_expression name: (_) @name) @definition.function)

(call_expression
  function: [(identifier) (member_expression) (call_expression)] @_runner
  arguments: (arguments
    . [(string) (template_string)] @name
    [(arrow_function body: (_) @body) (function_expression body: (_) @body)])
  (#match? @_runner "^(?:[fx]?describe|test\\.describe|context|suite)(?:$|\\.(?:only|skip|each|for|concurrent|serial))")) @definition.suite
(call_expression
  function: [(identifier) (member_expression) (call_expression)] @_runner
  arguments: (arguments
    . [(string) (template_string)] @name
    [(arrow_function body: (_) @body) (function_expression body: (_) @body)])
  (#match? @_runner "^(?:[fx]?it|test|Deno\\.test)(?:$|\\.(?:only|skip|each|for|concurrent|serial|fail|runIf))")) @definition.test

(variable_declarator name: (identifier) @name value: (_) @_value (#match? @_value "^require\\(")) @ignored
(program (lexical_declaration (variable_declarator name: (identifier) @name) @definition.variable))
(program (variable_declaration (variable_declarator name: (identifier) @name) @definition.variable))
(export_statement declaration: (_ (variable_declarator name: (identifier) @name) @definition.variable))
(decorator) @leading
(comment) @comment
