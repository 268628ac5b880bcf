// Package manifest reads Kubernetes objects from files, as people save them.
package manifest

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	yamlv2 "go.yaml.in/yaml/v2"
	yamlv3 "go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	utilerrors "k8s.io/apimachinery/pkg/util/errors"
	kjson "sigs.k8s.io/json"
)

// maxFileSize is far above any manifest, and keeps a wrong path from filling the memory.
const maxFileSize = 64 << 20

// Stdin is the path that stands for standard input.
const Stdin = "-"

// Object is one object in a file.
type Object struct {
	metav1.TypeMeta
	Namespace, Name string
	File            string
	JSON            []byte
	// repeated names a key that its document has twice. That matters only if the object is used.
	repeated error
}

func (o *Object) String() string { return fmt.Sprintf("%s: %s %s", o.File, o.Kind, o.Name) }

// Decode fills a typed object. A field that the type does not have is an error.
func (o *Object) Decode(into any) error {
	unknown, err := kjson.UnmarshalStrict(o.JSON, into, kjson.DisallowUnknownFields)
	if err = cmp.Or(o.repeated, err); err != nil {
		return fmt.Errorf("%s: %w", o, err)
	}
	if len(unknown) > 0 {
		return fmt.Errorf("%s: %w; check the spelling and the indentation", o, utilerrors.NewAggregate(unknown))
	}
	return nil
}

// Read returns the objects in files, in folders and all that those hold, and in standard input.
func Read(paths []string, stdin io.Reader) (objects []Object, err error) {
	for _, path := range paths {
		if path == Stdin {
			if objects, err = appendFrom(objects, "standard input", stdin); err != nil {
				return nil, err
			}
			continue
		}
		files, err := filesIn(path)
		if err != nil {
			return nil, err
		}
		for _, name := range files {
			file, err := os.Open(name) //nolint:gosec // Reading what the user names is the job.
			if err != nil {
				return nil, err
			}
			if objects, err = appendFrom(objects, name, file); errors.Join(err, file.Close()) != nil {
				return nil, err
			}
		}
	}
	return objects, nil
}

func filesIn(path string) (files []string, err error) {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return []string{path}, err
	}
	// The separator has a link to a folder followed.
	root := path + string(filepath.Separator)
	err = filepath.WalkDir(root, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != root && strings.HasPrefix(entry.Name(), "."):
			return filepath.SkipDir
		case !entry.IsDir() && slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(name))):
			files = append(files, name)
		}
		return nil
	})
	return files, err
}

func appendFrom(objects []Object, file string, reader io.Reader) ([]Object, error) {
	// The limit counts the file's own bytes, since decoding can shrink the text.
	limited := &io.LimitedReader{R: reader, N: maxFileSize + 1}
	// PowerShell saves UTF-16, and Notepad a byte-order mark.
	text, err := io.ReadAll(transform.NewReader(limited, unicode.BOMOverride(transform.Nop)))
	if limited.N == 0 {
		err = fmt.Errorf("it is over the limit of %d MiB; check the path, or split the file", maxFileSize>>20)
	}
	var documents []Object
	if err == nil {
		documents, err = split(text)
	}
	for i := 0; err == nil && i < len(documents); i++ {
		documents[i].File = file
		objects, err = flatten(objects, documents[i])
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	return objects, nil
}

// split returns each document as JSON.
func split(text []byte) (documents []Object, err error) {
	// Files that were joined with cat have their byte-order marks inside.
	text = []byte(strings.NewReplacer("\r\n\ufeff", "\n", "\n\ufeff", "\n", "\r\n", "\n", "\r", "\n").
		Replace(string(text)))
	if documents, isJSON := splitJSON(text); isJSON {
		return documents, nil
	}
	// The values come from YAML 1.1, which kubectl reads. Only the newer parser can tell a repeated key from a merged one.
	values, keys := yamlv2.NewDecoder(bytes.NewReader(text)), yamlv3.NewDecoder(bytes.NewReader(text))
	for {
		var value any
		if err := values.Decode(&value); errors.Is(err, io.EOF) {
			return documents, nil
		} else if err != nil {
			return nil, err
		}
		var document Object
		if repeated, ok := errors.AsType[*yamlv3.TypeError](keys.Decode(new(any))); ok {
			document.repeated = repeated
			if strings.Contains(repeated.Error(), `key "kind"`) {
				return nil, fmt.Errorf("%w\nperhaps a --- is missing between two objects", repeated)
			}
		}
		if document.JSON, err = json.Marshal(withTextKeys(value)); err != nil {
			return nil, err
		}
		documents = append(documents, document)
	}
}

// withTextKeys makes a YAML value fit for JSON. The library does that only from text, and to write a long list as YAML
// again takes a hundred times its size in memory.
func withTextKeys(value any) any {
	switch value := value.(type) {
	case map[any]any:
		object := make(map[string]any, len(value))
		for key, field := range value {
			object[fmt.Sprint(key)] = withTextKeys(field)
		}
		return object
	case []any:
		for i := range value {
			value[i] = withTextKeys(value[i])
		}
	}
	return value
}

// splitJSON reads one JSON value after another, as jq prints them.
func splitJSON(text []byte) (documents []Object, isJSON bool) {
	for decoder := json.NewDecoder(bytes.NewReader(text)); ; {
		var document json.RawMessage
		if err := decoder.Decode(&document); err != nil {
			return documents, errors.Is(err, io.EOF)
		}
		// Like kubectl, this encodes it again, which makes 8.0 an integer.
		var value any
		repeated, err := kjson.UnmarshalStrict(document, &value, kjson.DisallowDuplicateFields)
		if err == nil {
			document, _ = json.Marshal(value)
		}
		documents = append(documents, Object{JSON: document, repeated: errors.Join(repeated...)})
	}
}

// flatten appends a document's objects. The items of a typed list may leave their kind to be implied.
func flatten(objects []Object, object Object) (_ []Object, err error) {
	document := object.JSON
	var head struct {
		metav1.TypeMeta
		Metadata struct{ Namespace, Name any } `json:"metadata"`
		Items    []json.RawMessage             `json:"items"`
	}
	switch head.TypeMeta = object.TypeMeta; document[0] {
	case '[':
		err = json.Unmarshal(document, &head.Items)
	case '{':
		// What is not even shaped like an object, such as a chart's values, has no kind and is passed over.
		_ = json.Unmarshal(document, &head)
	case 'n':
		return objects, nil
	default:
		return nil, fmt.Errorf("it holds the bare value %.40s where an object should be", document)
	}
	if kind, isList := strings.CutSuffix(head.Kind, "List"); isList && head.Items != nil || document[0] == '[' {
		for i := 0; err == nil && i < len(head.Items); i++ {
			object.JSON, object.TypeMeta = head.Items[i], metav1.TypeMeta{APIVersion: head.APIVersion, Kind: kind}
			objects, err = flatten(objects, object)
		}
		return objects, err
	}
	object.TypeMeta = head.TypeMeta
	object.Namespace, _ = head.Metadata.Namespace.(string)
	object.Name, _ = head.Metadata.Name.(string)
	return append(objects, object), nil
}
