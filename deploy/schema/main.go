// Command schema prints the chart's values.schema.json: values.yaml beside this file, with the exporter's config under `config`.
package main

import (
	_ "embed"
	"encoding/json"
	"log"
	"os"
	"reflect"

	"go.yaml.in/yaml/v3"

	"github.com/control-plane-exporter/control-plane-exporter/internal/config"
)

//go:embed values.yaml
var source []byte

// schema is a JSON Schema, or a mapping of names to schemas.
type schema = map[string]any

const (
	namespace  = `[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?`
	objectName = namespace + `/[a-z0-9]([-.a-z0-9]*[a-z0-9])?`
)

// patterns are for the values that the chart makes RBAC rules of. The exporter checks all others.
var patterns = map[reflect.Type]string{
	reflect.TypeFor[config.Namespace]():  namespace,
	reflect.TypeFor[config.ObjectName](): objectName,
	reflect.TypeFor[config.LockName]():   objectName,
}

func main() {
	var file struct{ Properties schema }
	if err := yaml.Unmarshal(source, &file); err != nil {
		log.Fatal(err)
	}
	file.Properties["config"] = describe(reflect.TypeFor[config.Exporter]())
	root := schema{"$schema": "http://json-schema.org/draft-07/schema#", "properties": file.Properties}
	refuseUnknownKeys(root)

	encoder := json.NewEncoder(os.Stdout)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(root); err != nil {
		log.Fatal(err)
	}
}

// describe gives a config type's keys and shape. As in the config file, any key may be null, and any single value quoted.
func describe(t reflect.Type) schema {
	switch t.Kind() {
	case reflect.Pointer:
		return describe(t.Elem())
	case reflect.Struct:
		properties := schema{}
		for key, field := range config.Keys(t) {
			properties[key] = describe(field)
		}
		return schema{"type": []string{"object", "null"}, "properties": properties}
	case reflect.Map:
		return schema{"type": []string{"object", "null"}, "additionalProperties": describe(t.Elem())}
	case reflect.Slice:
		return schema{"type": []string{"array", "null"}, "items": describe(t.Elem())}
	case reflect.Int:
		return schema{"type": []string{"integer", "string", "null"}, "pattern": "^[0-9]+$"}
	}
	if pattern, ok := patterns[t]; ok {
		return schema{"type": "string", "pattern": "^" + pattern + "$"}
	}
	return schema{"type": []string{"string", "number", "boolean", "null"}}
}

func refuseUnknownKeys(s schema) {
	for _, value := range s {
		if child, ok := value.(schema); ok {
			refuseUnknownKeys(child)
		}
	}
	if s["properties"] != nil {
		s["additionalProperties"] = false
		if s["type"] == nil {
			s["type"] = "object"
		}
	}
}
