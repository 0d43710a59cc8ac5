/** Whether the browser can say where it is. Over plain HTTP the API is there, but always refuses. */
export const canLocate: boolean = isSecureContext && "geolocation" in navigator;

/** Asks the browser where it is, and fails with words for the guest. */
export function locate(): Promise<{ lat: number; lon: number }> {
  return new Promise((resolve, reject) => {
    navigator.geolocation.getCurrentPosition(
      ({ coords }) => resolve({ lat: coords.latitude, lon: coords.longitude }),
      ({ code, PERMISSION_DENIED }) =>
        reject(
          new Error(code === PERMISSION_DENIED ? "Location is blocked for this page." : "No position; try again."),
        ),
      { enableHighAccuracy: true, timeout: 15_000 },
    );
  });
}
