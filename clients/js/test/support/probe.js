// The numbers of Probe.java: the routes of its service, and the actions of its kind "board".
export const PROBE = 7;
export const [ECHO, IGNORE, EARN, PUSH_TO, KICK_ME, ANNOUNCE, NUMBER] = [1, 2, 3, 4, 5, 6, 100];
export const HOARD = 7;
export const [COUNT, DRAW, FINISH, REFUSE, WELCOME] = [1, 2, 3, 4, 100];
// The actions of its kind "meter".
export const [NOISE, PULSE] = [1, 100];
