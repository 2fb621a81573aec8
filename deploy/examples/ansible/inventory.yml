control_plane:
  hosts:
    cp1: {ansible_host: 192.0.2.11}
    cp2: {ansible_host: 192.0.2.12}
    # Give node_name where Kubernetes knows the host by another name.
    cp3: {ansible_host: 192.0.2.13, node_name: cp3.example.com}
  vars:
    # How often to ask again after a no, or to repeat an uncordon that failed.
    retry_count: 20
    # How long the drain, the reboot and the wait for the Node may each take.
    timeout_seconds: 600
    # For a host that reboots in another way, set reboot_command and boot_time_command, as ansible.builtin.reboot takes them.
