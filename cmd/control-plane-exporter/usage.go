package main

// overview is the template of a bare --help. It gives the flags of the default command, if there is one, and leaves those of the others to their own --help.
const overview = `usage: {{.App.Name}} [<command>] [<flags>]

{{.App.Help|Wrap 0}}
Examples:
{{- range .App.FlattenedCommands}}{{if .Default}}
  {{$.App.Name}}                        # serve on http://localhost:10290
{{- end}}{{end}}
  {{.App.Name}} status                 # is the control plane healthy, and who leads?
  {{.App.Name}} status --node=cp2      # what leads on cp2?
  {{.App.Name}} history --since=7d     # why did the leaders change?
  {{.App.Name}} can-stop cp2           # is it safe to stop cp2?
  {{.App.Name}} wait etcd --not-on=cp2 # wait until another Node leads
  {{.App.Name}} wait --node=cp2        # wait until cp2 is back

Commands:
{{range .App.FlattenedCommands}}{{if ne .Name "help"}}{{.FullCommand}}{{range .Args}} <{{.Name}}>{{end}}
{{.Help|Wrap 4}}{{end}}{{end}}
Flags of every command:
{{.App.Flags|FlagsToTwoColumns|FormatTwoColumns}}
{{range .App.FlattenedCommands}}{{if .Default}}Flags of {{.Name}}:
{{.Flags|FlagsToTwoColumns|FormatTwoColumns}}
{{end}}{{end -}}
Run "{{.App.Name}} <command> --help" for a command's own flags.
`
