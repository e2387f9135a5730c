/** Where the Wi-Fi and clock settings are in NVS, whatever namespace the app gives Porthole. */
export const NAMESPACE = "app";

export const KEYS = Object.freeze({
  ssid: "wifi_ssid",
  password: "wifi_password",
  ntpServer: "ntp_server",
});
