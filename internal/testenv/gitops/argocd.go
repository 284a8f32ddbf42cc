package gitops

import (
	"io/fs"

	lua "github.com/yuin/gopher-lua"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// argoCD is the data of argocd-cm.
type argoCD map[string]string

const unknown Health = "Unknown"

func loadArgoCD(root fs.FS) (argoCD, error) {
	settings, err := decode[corev1.ConfigMap](root, "cluster/argocd/health.yaml")
	return settings.Data, err
}

// health takes the steps of Argo CD 3, which has them in gitops-engine/pkg/health and util/lua.
func (a argoCD) health(u *unstructured.Unstructured) (_ Health, message string) {
	kind := u.GroupVersionKind().Group + "_" + u.GetKind()
	script, found := a["resource.customizations.health."+kind]
	switch {
	case !found:
		return unknown, "there is no check for " + kind
	case u.GetDeletionTimestamp() != nil:
		return Progressing, "Pending deletion"
	}
	state := lua.NewState(lua.Options{SkipOpenLibs: a["resource.customizations.useOpenLibs."+kind] != "true"})
	defer state.Close()
	// Argo CD also offers os.time and os.date, which no check uses.
	for _, open := range []lua.LGFunction{lua.OpenPackage, lua.OpenBase, lua.OpenTable} {
		state.Push(state.NewFunction(open))
		state.Call(0, 0)
	}
	state.SetGlobal("obj", toLua(state, u.Object))
	if err := state.DoString(script); err != nil {
		return unknown, err.Error()
	}
	result, ok := state.Get(-1).(*lua.LTable)
	if !ok {
		return unknown, "the script returned no table"
	}
	return Health(lua.LVAsString(result.RawGetString("status"))), lua.LVAsString(result.RawGetString("message"))
}

func toLua(state *lua.LState, value any) lua.LValue {
	switch value := value.(type) {
	case bool:
		return lua.LBool(value)
	case int64:
		return lua.LNumber(value)
	case float64:
		return lua.LNumber(value)
	case string:
		return lua.LString(value)
	case []any:
		list := state.NewTable()
		for _, item := range value {
			list.Append(toLua(state, item))
		}
		return list
	case map[string]any:
		table := state.NewTable()
		for key, item := range value {
			table.RawSetString(key, toLua(state, item))
		}
		return table
	}
	return lua.LNil
}
