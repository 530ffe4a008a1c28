(function_definition name: (_) @name) @definition.function
(program (variable_assignment name: (variable_name) @name) @definition.variable)
(program (declaration_command (variable_assignment name: (variable_name) @name)) @definition.variable)
(comment) @comment

(command name: (command_name) @_loader . argument: (_) @import @star (#any-of? @_loader "source" "."))
(command name: (command_name (word) @call)) @arguments
