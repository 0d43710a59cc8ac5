package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"os"
)

// hub is a client of the hub's API.
type hub struct{ url, adminToken string }

type event struct {
	ID      string `json:"id"`
	Code    string `json:"code"`
	JoinURL string `json:"join_url"`
}

type item struct {
	ID            string                  `json:"id"`
	Name          string                  `json:"name"`
	Guest         string                  `json:"guest"`
	QualitySource string                  `json:"quality_source"`
	Available     bool                    `json:"available"`
	Replication   int                     `json:"replication"`
	Copies        []struct{ Rack string } `json:"copies"`
}

func (h hub) join(ctx context.Context, e event, name string) (token string, err error) {
	var joined struct{ Token string }
	err = h.callJSON(ctx, http.MethodPost, "/join", "", map[string]any{"code": e.Code, "name": name}, &joined)
	return joined.Token, err
}

func (h hub) items(ctx context.Context, e event) ([]item, error) {
	var page struct{ Items []item }
	err := h.get(ctx, "/events/"+e.ID+"/items?limit=100", &page)
	return page.Items, err
}

// get asks as the organiser.
func (h hub) get(ctx context.Context, path string, answer any) error {
	return h.call(ctx, http.MethodGet, path, h.adminToken, "", nil, answer)
}

// upload sends a browser guest's file with its sensor log, and captions it.
func (h hub) upload(ctx context.Context, e event, s shot, path string) error {
	original, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	for _, f := range []struct {
		field, name string
		content     []byte
	}{{"file", s.Name(), original}, {"sensors", "sensors.csv", s.Log()}} {
		part, err := form.CreateFormFile(f.field, f.name)
		if err != nil {
			return err
		}
		if _, err := part.Write(f.content); err != nil {
			return err
		}
	}
	if err := form.Close(); err != nil {
		return err
	}
	var it item
	if err := h.call(ctx, http.MethodPost, "/events/"+e.ID+"/items", s.by.token, form.FormDataContentType(), &body, &it); err != nil {
		return err
	}
	return h.callJSON(ctx, http.MethodPatch, "/items/"+it.ID, s.by.token, map[string]any{"caption": s.caption}, &it)
}

func (h hub) callJSON(ctx context.Context, method, path, token string, body, answer any) error {
	encoded, err := json.Marshal(body)
	if err != nil {
		return err
	}
	return h.call(ctx, method, path, token, "application/json", bytes.NewReader(encoded), answer)
}

func (h hub) call(ctx context.Context, method, path, token, contentType string, body io.Reader, answer any) error {
	req, err := http.NewRequestWithContext(ctx, method, h.url+"/api/v1"+path, body)
	if err != nil {
		return err
	}
	if token != "" {
		req.Header.Set("Authorization", "Bearer "+token)
	}
	if contentType != "" {
		req.Header.Set("Content-Type", contentType)
	}
	resp, err := (&http.Client{Timeout: patience}).Do(req)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	if resp.StatusCode >= http.StatusMultipleChoices {
		problem, _ := io.ReadAll(resp.Body) // the status is worth having without it
		return fmt.Errorf("%s %s: %s: %s", method, path, resp.Status, problem)
	}
	return json.NewDecoder(resp.Body).Decode(answer)
}
