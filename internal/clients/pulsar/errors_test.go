package pulsar

import "testing"

func TestErrorsKeepTheReasonAndNothingElse(t *testing.T) {
	trace := "\n --- An unexpected error occurred in the server ---\n\nMessage: No enum constant\n\nStacktrace:\n\njava.lang.Exception\n\tat a.B.c(B.java:1)"
	for _, c := range []struct {
		status     int
		body, want string
		gone       bool
	}{
		{404, `{"reason":"Topic not found"}`, "Topic not found (HTTP 404)", true},
		{404, `<html><title>Error 404 Not Found</title></html>`, "Not Found (HTTP 404)", false},
		{404, `{"message":"no route"}`, "Not Found (HTTP 404)", false},
		{404, ``, "Not Found (HTTP 404)", false},
		{409, `<title>Error 409 org.apache.avro.SchemaValidationException: can&apos;t read</title>`, "can't read (HTTP 409)", false},
		{500, trace, "No enum constant (HTTP 500)", false},
		{500, `{"reason":"broke\n\tat a.B.c(B.java:1)\n\tat a.D.e(D.java:2)"}`, "broke (HTTP 500)", false},
		{502, `some other server's text`, "Bad Gateway (HTTP 502)", false},
	} {
		if err := newError(c.status, []byte(c.body)); err.Error() != c.want || IsNotFound(err) != c.gone {
			t.Errorf("%q: got %q, gone %t", c.body, err, IsNotFound(err))
		}
	}
}
