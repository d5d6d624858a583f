version: 1
extends: symmetric@2.27.3

requires:
  fp8-multicast: {sms: [100a, 101a, 100f, 101f, 120a, 121a]}

targets:
  makefile:
    cuda: {"12.7": 100a-real, "12.9": 100f-real}
