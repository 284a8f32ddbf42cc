// Command crds takes the validation out of the status of generated CRDs.
//
// status.atProvider shares its types with the spec, but must be able to show whatever a broker holds,
// even a value that the spec refuses.
package main

import (
	"fmt"
	"log"
	"os"
	"path/filepath"

	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"
)

// definition is a CRD without the status that the API server fills in.
type definition struct {
	metav1.TypeMeta `json:",inline"`
	Metadata        metav1.ObjectMeta                  `json:"metadata"`
	Spec            extv1.CustomResourceDefinitionSpec `json:"spec"`
}

func main() {
	files, err := filepath.Glob(filepath.Join(os.Args[1], "*.yaml"))
	if err != nil {
		log.Fatal(err)
	}
	for _, file := range files {
		if err := rewrite(file); err != nil {
			log.Fatal(fmt.Errorf("%s: %w", file, err))
		}
	}
}

func rewrite(file string) error {
	data, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	var crd definition
	if err := yaml.Unmarshal(data, &crd); err != nil {
		return err
	}
	for _, version := range crd.Spec.Versions {
		status := version.Schema.OpenAPIV3Schema.Properties["status"].Properties
		if observed, ok := status["atProvider"]; ok {
			status["atProvider"] = shape(observed)
		}
	}
	if data, err = yaml.Marshal(crd); err != nil {
		return err
	}
	return os.WriteFile(file, append([]byte("---\n"), data...), 0o644)
}

// shape returns a schema with its structure and descriptions, and no validation.
func shape(s extv1.JSONSchemaProps) extv1.JSONSchemaProps {
	out := extv1.JSONSchemaProps{
		Description:            s.Description,
		Type:                   s.Type,
		Format:                 s.Format,
		XIntOrString:           s.XIntOrString,
		XPreserveUnknownFields: s.XPreserveUnknownFields,
		Properties:             s.Properties,
	}
	for name, property := range s.Properties {
		out.Properties[name] = shape(property)
	}
	if s.Items != nil {
		out.Items = &extv1.JSONSchemaPropsOrArray{Schema: new(shape(*s.Items.Schema))}
	}
	if s.AdditionalProperties != nil {
		out.AdditionalProperties = &extv1.JSONSchemaPropsOrBool{Allows: true, Schema: new(shape(*s.AdditionalProperties.Schema))}
	}
	return out
}
